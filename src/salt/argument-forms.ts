// The names and values that Salt accepts for an argument, beside those that the state function itself takes.
import { nodeOf, type Entry, type Node } from '../input/node.js';
import { Scalar } from '../input/value.js';
import { SaltScalar } from './yaml/index.js';

/** Other names, with the function's own. A key is an argument of any function, or `FUNCTION ARGUMENT`. */
const RENAMED = new Map([
  ['show_diff', 'show_changes'],
  ['repo', 'fromrepo'],
  ['file.symlink mode', 'dir_mode'],
  ['pip.installed pip_bin', 'bin_env'],
  ['pip.installed runas', 'user'],
  ['virtualenv.managed runas', 'user'],
]);

export const ownNameOf = (called: string, key: string): string | undefined =>
  RENAMED.get(`${called} ${key}`) ?? RENAMED.get(key);

/** The calls of `module.run` that only keep Salt's own caches up to date. */
export const isHousekeeping = (call: string): boolean =>
  /^(?:mine\.(?:update|send|flush|delete)|saltutil\.(?:sync_\w+|refresh_\w+|pillar_refresh|clear_cache)|sys\.reload_modules)$/.test(
    call,
  );

const KEY_WITH_TYPE = /^\s*((?:ssh|ecdsa|sk)-[\w@.-]+)\s+(\S+)/;

/** A secret has no such text, since reading it would fetch it. */
export const writtenText = (node: Node | undefined): string | undefined =>
  node?.kind === 'scalar' && node.scalar instanceof SaltScalar ? node.scalar.text : undefined;

/** Changes the values in `args` that Salt is lenient about to the form that the function takes. */
export function normalizeValues<Argument extends Entry>(called: string, args: Map<string, Argument>): void {
  const set = (key: string, like: Argument | undefined, text: string | undefined): void => {
    if (like && text !== undefined) args.set(key, { ...like, node: nodeOf(Scalar.of(text), like.node.at) });
  };
  if (called === 'file.line')
    for (const key of ['mode', 'location'])
      set(key, args.get(key), writtenText(args.get(key)?.node)?.toLowerCase());
  if (called === 'ssh_known_hosts.present') {
    const written = args.get('key');
    const [, type, key] = KEY_WITH_TYPE.exec(writtenText(written?.node) ?? '') ?? [];
    set('key', written, key);
    set('enc', written, type);
  }
}
