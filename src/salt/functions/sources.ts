// The `salt[...]` functions that read or render a source: a file of the state tree, a path on the host, or a URL.
import { defineFunction, isTruthy, PyError, PyFunction, str, type PyValue } from '../../python/index.js';
import { connectedHost, type Minion } from '../minion.js';
import { textAt } from './http.js';

const MOST_NESTED = 20;

const inTreeOf = (source: string): string | undefined => /^salt:\/+([^?]*)/.exec(source)?.[1];

async function readSource(minion: Minion, caller: string, source: string): Promise<string | undefined> {
  if (/^https?:\/\//i.test(source)) return textAt(minion, source);
  const host = connectedHost(minion, caller);
  const path = source.replace(/^file:\/\//, '');
  if (!host.paths.isAbsolute(path))
    throw new PyError(`${caller} takes a salt:// file, a URL or an absolute path.`);
  const bytes = await host.read(path);
  return bytes ? Buffer.from(bytes).toString() : undefined;
}

export function sourceFunctions(minion: Minion): PyFunction[] {
  const textOf = (caller: string, source: PyValue): PyValue | Promise<PyValue> => {
    const inTree = inTreeOf(str(source));
    if (inTree !== undefined) return minion.files.find(inTree)?.text ?? false;
    return readSource(minion, caller, str(source)).then((text) => text ?? false);
  };
  const { nesting = 0 } = minion;

  const renderer = new PyFunction('slsutil.renderer', async (args, keywords) => {
    const [
      path = keywords.get('path') ?? null,
      string = keywords.get('string') ?? null,
      usual = keywords.get('default_renderer') ?? 'jinja|yaml',
    ] = args;
    if (!isTruthy(path) && !isTruthy(string)) throw new PyError('slsutil.renderer needs "path" or "string".');
    const text = isTruthy(path) ? await textOf('slsutil.renderer', path) : str(string);
    if (typeof text !== 'string') throw new PyError(`slsutil.renderer finds no ${str(path)}.`);
    const [shebang = '', pipeline = str(usual)] = /^#!(?!\s*\/)(.*)\r?\n/.exec(text) ?? [];
    const inTree = inTreeOf(str(path));
    let result: PyValue = text.slice(shebang.length);
    for (const stage of pipeline.split('|').flatMap((each) => each.trim().split('_').reverse())) {
      if (stage === 'yaml' || stage === 'json')
        result = await minion.evaluate(`result | load_${stage}`, { result });
      else if (stage !== 'jinja')
        throw new PyError(`The renderer "${stage}" is not supported. Use jinja, yaml or json.`);
      else if (/\{[{%#]/.test(str(result))) {
        if (isTruthy(path) && inTree === undefined)
          throw new PyError(
            `${str(path)} holds Jinja, and only the state tree's files are templates. Move it there.`,
          );
        if (nesting === MOST_NESTED)
          throw new PyError(`slsutil.renderer is nested more than ${MOST_NESTED} deep.`);
        result = await minion.render({ ...minion, nesting: nesting + 1 }, str(result), inTree, keywords);
      }
    }
    return result;
  });

  return [
    renderer,
    defineFunction('cp.get_file_str', ['path', 'saltenv?'], ([source]) => textOf('cp.get_file_str', source)),
    defineFunction('cp.get_url', ['path', 'dest?', 'saltenv?'], ([source, destination = '']) => {
      if (destination === null) return textOf('cp.get_url', source);
      throw new PyError('A template writes no file, so cp.get_url needs dest=None. Use file.managed.');
    }),
  ];
}
