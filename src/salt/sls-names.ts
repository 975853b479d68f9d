import { posix } from 'node:path';

/** `nginx/init.sls` is `nginx`, and `nginx/tls.sls` is `nginx.tls`. */
export const slsName = (inTree: string): string =>
  inTree.replace(/(?:\/init)?\.sls$/, '').replaceAll('/', '.');

export const slsNames = (files: readonly string[]): string[] =>
  [...new Set(files.filter((path) => path.endsWith('.sls')).map(slsName))].sort();

/** Returns `tplfile`, `tpldir` and `tpldot`, the variables in which Salt tells a template its own path. */
export function templatePathVariables(inTree: string): Map<string, string> {
  const folder = posix.dirname(inTree);
  return new Map<string, string>()
    .set('tplfile', inTree)
    .set('tpldir', folder)
    .set('tpldot', folder === '.' ? '' : folder.replaceAll('/', '.'));
}

export function slsPathVariables(inTree: string, sls: string): Map<string, string> {
  const parts = inTree.split('/').slice(0, -1);
  return new Map([
    ...templatePathVariables(inTree),
    ['sls', sls],
    ['slspath', parts.join('/')],
    ['sls_path', parts.join('_')],
    ['slsdotpath', parts.join('.')],
    ['slscolonpath', parts.join(':')],
  ]);
}
