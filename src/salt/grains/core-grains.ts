// Salt's core grains that are no facts. They cost a round trip, so a host is asked only when a template uses one.
import { isIP } from 'node:net';
import type { Json } from '../../input/value.js';
import type { Host } from '../../platform/api/host.js';
import script from './core-grains.sh';

/** Gives the values that the script printed under a key. */
type Printed = (key: string) => string[];

const wordsOf = (text = ''): string[] => text.split(' ').filter(Boolean);
const first =
  (key: string, fallback?: string) =>
  (printed: Printed): string | undefined =>
    printed(key)[0] ?? fallback;

/** True for a default route that names no gateway, and false without one. */
const gateway =
  (key: string) =>
  (printed: Printed): string | boolean =>
    /\bvia (\S+)/.exec(printed(key).join(' '))?.[1] ?? printed(key).length > 0;

const disks =
  (rotates: string) =>
  (printed: Printed): string[] =>
    printed('disk')
      .map(wordsOf)
      .flatMap(([name = '', flag]) => (flag === rotates ? [name] : []));

function resolver(printed: Printed): Json {
  const lines = printed('resolver').map(wordsOf);
  const after = (keyword: string): string[] =>
    lines.flatMap(([word, ...rest]) => (word === keyword ? rest : []));
  const nameservers = after('nameserver').filter((address) => isIP(address) !== 0);
  return {
    nameservers,
    ip4_nameservers: nameservers.filter((address) => isIP(address) === 4),
    ip6_nameservers: nameservers.filter((address) => isIP(address) === 6),
    sortlist: after('sortlist'),
    domain: after('domain')[0] ?? '',
    search: after('search'),
    options: after('options'),
  };
}

const GRAINS: Readonly<Record<string, (printed: Printed) => Json | undefined>> = {
  biosreleasedate: first('bios_date'),
  biosvendor: first('bios_vendor'),
  biosversion: first('bios_version'),
  boardname: first('board_name'),
  cpu_flags: (printed) => wordsOf(printed('cpu_flags')[0]),
  cpu_model: first('cpu_model', 'Unknown'),
  disks: disks('1'),
  dns: resolver,
  efi: (printed) => printed('efi').length > 0,
  hwaddr_interfaces: (printed) =>
    Object.fromEntries(
      printed('hwaddr')
        .map(wordsOf)
        .map(([name = '', address = '']) => [name, address]),
    ),
  ip4_gw: gateway('route4'),
  ip6_gw: gateway('route6'),
  ip_gw: (printed) => printed('route4').length + printed('route6').length > 0,
  kernelparams: (printed) =>
    wordsOf(printed('cmdline')[0]).map((word) => {
      const [, name = '', value = null] = /^([^=]*)(?:=(.*))?$/.exec(word) ?? [];
      return [name, value];
    }),
  kernelversion: first('kernelversion'),
  locale_info(printed) {
    const [language, encoding = null] = printed('lang')[0]?.split('.') ?? [];
    const timezone = printed('zone')[0] ?? 'unknown';
    return {
      defaultlanguage: language === '' ? null : (language ?? null),
      defaultencoding: encoding,
      timezone,
    };
  },
  lsb_distrib_description: first('description'),
  manufacturer: first('sys_vendor'),
  path: first('path'),
  productname: first('product_name'),
  selinux(printed) {
    const [mode] = printed('enforce');
    const enforced = mode === undefined ? 'Disabled' : mode === '0' ? 'Permissive' : 'Enforcing';
    return { enabled: mode !== undefined, enforced };
  },
  serialnumber: first('product_serial'),
  ssds: disks('0'),
  systempath: (printed) => printed('path')[0]?.split(':'),
  uuid: (printed) => printed('product_uuid')[0]?.toLowerCase(),
};

export const CORE_GRAINS: readonly string[] = Object.keys(GRAINS);

/** A template may write a grain into YAML, so the host's text loses its quotes and other syntax. */
const withoutSyntax = (line: string): string =>
  line
    .replace(/[^\p{L}\p{N}_\s()@.,/+=:%#~-]/gu, '')
    .replace(/:(?=\s|$)/g, '')
    .replace(/\s+/g, ' ');

/** A grain that the host cannot tell, such as the board of a container, is left out. Windows has none of them. */
export async function readCoreGrains(host: Host): Promise<[string, Json][]> {
  if (host.facts['kernel'] === 'Windows') return [];
  const lines = (await host.query(['sh', '-c', script])).stdout.split('\n').map(withoutSyntax);
  const printed: Printed = (key) =>
    lines.filter((line) => line.startsWith(`${key} `)).map((line) => line.slice(key.length).trim());
  return Object.entries(GRAINS).flatMap(([name, read]) => {
    const value = read(printed);
    return value === undefined ? [] : [[name, value] as [string, Json]];
  });
}
