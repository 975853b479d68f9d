import { createHash } from 'node:crypto';
import { homedir, hostname } from 'node:os';
import { localPath } from '../../input/local-path.js';
import { accountName } from '../local-account.js';

interface TokenValues {
  /** The host name that was passed to ssh. */
  readonly alias: string;
  readonly host: string;
  readonly port: number;
  readonly user: string;
  readonly hostKeyAlias?: string;
}

/** Fills in the TOKENS of ssh_config(5). */
export function expandTokens(text: string, { alias, host, port, user, hostKeyAlias }: TokenValues): string {
  if (!text.includes('%')) return text;
  const tokens: Record<string, string | undefined> = {
    '%': '%',
    C: createHash('sha1').update(`${hostname()}${host}${port}${user}`).digest('hex'),
    d: homedir(),
    h: host,
    i: String(process.getuid?.()),
    k: hostKeyAlias ?? alias,
    L: hostname().split('.')[0],
    l: hostname(),
    n: alias,
    p: String(port),
    r: user,
    u: accountName(),
  };
  return text.replace(/%(.)/g, (token, letter: string) => tokens[letter] ?? token);
}

export function expandPath(path: string, names: TokenValues): string {
  const filled = expandTokens(path, names).replace(
    /\$\{(\w+)\}/g,
    (written, name: string) => process.env[name] ?? written,
  );
  return localPath(filled, process.cwd());
}
