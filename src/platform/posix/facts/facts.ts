import { ConnectionError } from '../../../transport/transport.js';
import type { Facts } from '../../api/facts.js';
import type { Identity } from '../../api/platform.js';
import { addressFacts } from './address-facts.js';
import { releaseFacts } from './release-facts.js';
import { plainWord } from '../../shell/plain-text.js';

const ID = /uid=(\d+)(?:\((.*?)\))? gid=(\d+)(?:\((.*?)\))?/;
const LONGEST_FIELD = 2 ** 20;

/** Reads what `tssh_facts` printed. */
export function readFacts(name: string, fields: readonly Buffer[]): { facts: Facts; identity: Identity } {
  const texts = fields.map((field) => field.toString('utf8', 0, LONGEST_FIELD));
  const [uname = '', id = '', umask = '', locale = '', cwd = '', home = '', ...more] = texts;
  const [release = '', hardware = '', addresses = '', longName = '', init, arch, virtual, machineId] = more;
  const routes = more.at(8);
  const [, uid, username, gid, groupname] = ID.exec(id) ?? [];
  if (uid === undefined || gid === undefined) {
    throw new ConnectionError(
      'shell-failed',
      'The host has a shell, but no working "id". tssh needs the usual utilities.',
    );
  }
  const [kernel = '', nodename = '', kernelrelease = '', cpuarch = ''] = uname
    .trim()
    .split(' ')
    .map(plainWord);
  const fqdn = [plainWord(longName), nodename].find((candidate) => candidate.includes('.')) ?? nodename;
  const [host = '', ...domain] = fqdn.split('.');
  const facts: Facts = {
    id: name,
    host,
    nodename,
    localhost: nodename,
    fqdn,
    domain: domain.join('.'),
    kernel,
    kernelrelease,
    ...releaseFacts(release, kernel, kernelrelease),
    osarch: plainWord(arch) || cpuarch,
    cpuarch,
    init: plainWord(init) || 'unknown',
    virtual: plainWord(virtual).replace(/^none$/, 'physical') || 'unknown',
    ...hardwareFacts(hardware),
    ...addressFacts(addresses, routes),
    machine_id: plainWord(machineId),
    username: plainWord(username ?? uid),
    groupname: plainWord(groupname ?? gid),
    uid: Number(uid),
    gid: Number(gid),
    home: plainWord(home),
  };
  return {
    facts,
    identity: { uid: Number(uid), gid: Number(gid), umask: parseInt(umask, 8) & 0o777, locale, cwd },
  };
}

function hardwareFacts(text: string): Facts {
  const figure = (pattern: RegExp): number => Number(pattern.exec(text)?.[1] ?? 0);
  return {
    num_cpus: text.match(/^processor/gm)?.length ?? figure(/^hw\.ncpu: (\d+)/m),
    mem_total: Math.floor(
      figure(/^MemTotal: +(\d+)/m) / 2 ** 10 || figure(/^hw\.(?:memsize|physmem): (\d+)/m) / 2 ** 20,
    ),
    swap_total: Math.floor(figure(/^SwapTotal: +(\d+)/m) / 2 ** 10),
  };
}
