// The `salt[...]` functions with which the host asks another machine, by DNS, ping or SSH.
import { createHash } from 'node:crypto';
import { isIP } from 'node:net';
import { defineFunction, isTruthy, PyError, str, type PyFunction, type PyValue } from '../../python/index.js';
import { readAddress } from '../../python/ip-address.js';
import { dictOf } from '../dicts.js';
import type { Minion } from '../minion.js';
import { linesIn, operand, rowsIn, runProgram } from './programs.js';

export function dnsFunctions(minion: Minion): PyFunction[] {
  /** Salt takes a failed lookup for an empty answer. That would write a file without its addresses, so it is an error. */
  async function dig(type: string, name: PyValue, server: PyValue): Promise<string[]> {
    const caller = `dig.${type}`;
    const asked = operand(str(name), caller);
    const words = [
      ...(type === 'PTR' ? ['-x', asked] : [asked, type]),
      ...(server === null ? [] : [`@${str(server)}`]),
    ];
    const { exitCode, stdout, stderr } = await runProgram(minion, caller, ['dig', '+short', ...words]);
    if (exitCode !== 0)
      throw new PyError(`${caller} got no answer for ${asked}: ${(stderr || stdout).trim()}`);
    return linesIn(stdout).filter((line) => !type.startsWith('A') || isIP(line) !== 0);
  }
  const record = (type: string, shape = (lines: string[]): PyValue => lines): PyFunction[] =>
    [type, type.toLowerCase()].map((name) =>
      defineFunction(`dig.${name}`, ['host', 'nameserver?'], async ([host, server = null]) =>
        shape(await dig(type, host, server)),
      ),
    );
  return [
    ...['A', 'AAAA', 'PTR', 'TXT'].flatMap((type) => record(type)),
    ...record('CNAME', (lines) => lines.join('\n')),
    defineFunction(
      'dig.NS',
      ['domain', 'resolve?', 'nameserver?'],
      async ([domain, resolves = true, server = null]) => {
        const names = await dig('NS', domain, server);
        return isTruthy(resolves)
          ? (await Promise.all(names.map((name) => dig('A', name, server)))).flat()
          : names;
      },
    ),
    defineFunction(
      'dig.MX',
      ['domain', 'resolve?', 'nameserver?'],
      async ([domain, resolves = false, server = null]) =>
        Promise.all(
          rowsIn((await dig('MX', domain, server)).join('\n')).map(async ([rank = '', name = '']) => [
            rank,
            isTruthy(resolves) ? ((await dig('A', name, server))[0] ?? null) : name,
          ]),
        ),
    ),
    ...['dig', 'dnsutil'].map((module) =>
      defineFunction(
        `${module}.check_ip`,
        ['addr'],
        ([text]) => typeof text === 'string' && readAddress(text) !== undefined,
      ),
    ),
    ...Object.entries({ A: 4, AAAA: 6 }).map(([type, version]) =>
      defineFunction(`dnsutil.${type}`, ['host', 'nameserver?'], async ([host, server = null]) => {
        const caller = `dnsutil.${type}`;
        if (server !== null) return dig(type, host, server);
        const { stdout } = await runProgram(minion, caller, [
          'getent',
          `ahostsv${version}`,
          operand(str(host), caller),
        ]);
        return [...new Set(rowsIn(stdout).map(([address = '']) => address))].filter(
          (each) => !each.startsWith('::ffff:'),
        );
      }),
    ),
  ];
}

export const pingFunctions = (minion: Minion): PyFunction[] => [
  defineFunction(
    'network.ping',
    ['host', 'timeout?', 'return_boolean?'],
    async ([host, seconds = false, asBoolean = false]) => {
      const words = [
        ...(isTruthy(seconds) ? ['-W', str(seconds)] : []),
        '-c',
        '4',
        operand(str(host), 'network.ping'),
      ];
      const { exitCode, stdout, stderr } = await runProgram(minion, 'network.ping', ['ping', ...words]);
      return isTruthy(asBoolean) ? exitCode === 0 : (stdout + stderr).trimEnd();
    },
  ),
];

export const sshFunctions = (minion: Minion): PyFunction[] => [
  defineFunction(
    'ssh.recv_known_host_entries',
    ['hostname', 'enc?', 'port?', 'hash_known_hosts?', 'timeout?', 'fingerprint_hash_type?'],
    async ([host, type = null, port = null, hashes = true, seconds = 5, hash = null]) => {
      const caller = 'ssh.recv_known_host_entries';
      if (hash !== null && hash !== 'md5' && hash !== 'sha256')
        throw new PyError(`${caller} knows the hashes md5 and sha256.`);
      const options = Object.entries({ '-t': type, '-p': port, '-T': seconds }).flatMap(([option, value]) =>
        isTruthy(value) ? [option, str(value)] : [],
      );
      const words = [...options, ...(isTruthy(hashes) ? ['-H'] : []), operand(str(host), caller)];
      const { stdout } = await runProgram(minion, caller, ['ssh-keyscan', ...words]);
      const entries = rowsIn(stdout).map(([hostname = '', enc = '', key = '']) => {
        const digest = createHash(hash ?? 'sha256')
          .update(key, 'base64')
          .digest('hex');
        return dictOf({ hostname, key, enc, fingerprint: digest.replace(/..(?=.)/g, '$&:') });
      });
      return entries.length > 0 ? entries : null;
    },
  ),
];
