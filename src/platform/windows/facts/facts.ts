import { factsOfAddresses, type DefaultRoute } from '../../shell/address-facts.js';
import type { Facts } from '../../api/facts.js';
import { plainWord, plainWords } from '../../shell/plain-text.js';
import type { Identity } from '../../api/platform.js';

export interface Description {
  readonly facts: Facts;
  readonly identity: Identity;
  /** The boot id. Empty if this Windows does not count its boots. */
  readonly boot: string;
  readonly isElevated: boolean;
  readonly systemRoot: string;
}

const FIRST_BUILD_OF_11 = 22_000;
const HYPERVISORS: readonly (readonly [RegExp, string])[] = [
  [/VMware/i, 'VMware'],
  [/VirtualBox/i, 'VirtualBox'],
  [/QEMU|KVM|Google Compute|Amazon EC2/i, 'kvm'],
  [/Xen/i, 'Xen'],
  [/Virtual Machine/i, 'HyperV'],
];

/** Reads what `Send-Facts` sent: a field `name=value` for each value. */
export function readFacts(name: string, fields: readonly Buffer[]): Description {
  const texts = fields.map((field) => field.toString('utf8', 0, 1000));
  const all = (key: string): string[] =>
    texts.filter((text) => text.startsWith(`${key}=`)).map((text) => text.slice(key.length + 1));
  const one = (key: string): string => all(key)[0] ?? '';
  const megabytes = (key: string): number =>
    Math.floor(all(key).reduce((sum, bytes) => sum + (Number(bytes) || 0), 0) / 2 ** 20);
  const [host, domain] = [plainWord(one('host')), plainWord(one('domain').replace('(none)', ''))];
  const withDevices = (key: string): { address: string; device: string }[] =>
    all(key).map((text) => ({ address: text.replace(/[% ].*/s, ''), device: text.replace(/^\S* /, '') }));
  const routes = withDevices('gateway').map(({ address, device }): DefaultRoute => ({
    version: address.includes(':') ? 6 : 4,
    device,
  }));
  const facts: Facts = {
    id: name,
    host,
    nodename: host,
    localhost: host,
    fqdn: domain ? `${host}.${domain}` : host,
    domain,
    kernel: 'Windows',
    kernelrelease: plainWord(one('version')),
    os: 'Windows',
    os_family: 'Windows',
    ...releaseFacts(one('product'), one('version')),
    oscodename: plainWord(one('release')),
    osarch: plainWord(one('architecture')),
    cpuarch: plainWord(one('architecture')),
    init: 'Windows',
    virtual: HYPERVISORS.find(([maker]) => maker.test(all('maker').join(' ')))?.[1] ?? 'unknown',
    num_cpus: Number(one('processors')) || 0,
    mem_total: megabytes('memory'),
    swap_total: megabytes('swap'),
    ...factsOfAddresses(withDevices('address'), routes),
    machine_id: plainWord(one('machine')),
    username: plainWord(one('user')),
    groupname: '',
    uid: null,
    gid: null,
    home: one('home').replace(
      /^([A-Z]:)?(.*)$/is,
      (_, drive: string | undefined, rest: string) =>
        `${drive ?? ''}${rest.split('\\').map(plainWord).join('\\')}`,
    ),
  };
  return {
    facts,
    identity: { uid: 0, gid: 0, umask: 0, locale: '', cwd: one('home') },
    boot: plainWord(one('boot')),
    isElevated: one('elevated') === 'True',
    systemRoot: one('system'),
  };
}

/** As Salt names them: `10`, `11`, `2022Server`. The registry of Windows 11 still says 10. */
function releaseFacts(product: string, version: string): Facts {
  const is11 = Number(version.split('.')[2]) >= FIRST_BUILD_OF_11;
  const full = plainWords(is11 ? product.replace('Windows 10', 'Windows 11') : product);
  const [, server, number = '', revision = ''] = /(Server )?(\d+(?:\.\d)?)(?: (R2))?/.exec(full) ?? [];
  const release = server ? `${number}Server${revision}` : number;
  return {
    osfullname: full,
    osrelease: release,
    osrelease_info: number ? number.split('.').map(Number) : [],
    osmajorrelease: parseInt(number) || 0,
    osfinger: `Windows-${release}`,
  };
}
