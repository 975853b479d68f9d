import type { Host } from '../../../platform/api/host.js';
import { HostError } from '../../../platform/api/probe.js';
import { unescaped, withoutEndSlash } from './fstab.js';

export interface Mount {
  readonly device: string;
  readonly type: string;
  /** The options of the mount point, followed by those of the file system. */
  readonly options: readonly string[];
}

/** The flags that the kernel lists unchanged, each with its opposite. */
const FLAGS = {
  ro: 'rw',
  nosuid: 'suid',
  nodev: 'dev',
  noexec: 'exec',
  noatime: 'atime',
  nodiratime: 'diratime',
};

/** The topmost mount at `path`, whose symlinks must already be resolved. */
export async function mountAt(host: Host, path: string): Promise<Mount | undefined> {
  const { exitCode, stdout } = await host.query(['cat', '/proc/self/mountinfo']);
  if (exitCode !== 0)
    throw new HostError('tssh reads mounts from /proc/self/mountinfo, which this host lacks.');
  const rows = stdout.split('\n').map((row) => row.split(' ').map(unescaped));
  const row = rows.findLast((fields) => fields[4] === path);
  if (!row) return undefined;
  const [type = '', device = '', more = ''] = row.slice(row.indexOf('-', 6) + 1);
  return { device, type, options: `${row[5] ?? ''},${more}`.split(',') };
}

export const isBind = (options: readonly string[]): boolean =>
  options.includes('bind') || options.includes('rbind');

/** The device that has a label or UUID, or empty text if none has. Any other name stays as it is. */
export const pathOfDevice = async (host: Host, device: string): Promise<string> =>
  /^(?:PART)?(?:UUID|LABEL)=/.test(device) ? (await host.query(['findfs', device])).stdout.trim() : device;

/** Whether `mount` is of `device`, which may be named by a path, a label, a UUID or a loop device's image file. */
export async function isOfDevice(host: Host, mount: Mount, device: string): Promise<boolean> {
  if (withoutEndSlash(mount.device) === withoutEndSlash(device)) return true;
  const loop = /^\/dev\/(loop\d+)$/.exec(mount.device)?.[1];
  const image = loop && (await host.query(['cat', `/sys/block/${loop}/loop/backing_file`])).stdout.trim();
  if (image && device.startsWith('/') && (await isSameFile(host, image, device))) return true;
  const path = await pathOfDevice(host, device);
  return path.startsWith('/') && mount.device.startsWith('/') && isSameFile(host, path, mount.device);
}

export async function isSameFile(host: Host, one: string, other: string): Promise<boolean> {
  const [left, right] = await Promise.all([one, other].map((path) => host.locate(path, { follow: true })));
  return left?.entry !== null && left?.entry.identity === right?.entry?.identity;
}

function bytesOf(option: string | undefined): number | undefined {
  const [, digits, unit = ''] = /^size=(\d+)([kmgt]?)$/i.exec(option ?? '') ?? [];
  return digits ? Number(digits) * 1024 ** (unit ? 'kmgt'.indexOf(unit.toLowerCase()) + 1 : 0) : undefined;
}

/**
 * The wanted options that the mount lacks. Only FLAGS and `size` are compared, as the kernel rewrites or hides
 * others.
 */
export function unmetOptions({ options: live }: Mount, wanted: readonly string[]): string[] {
  const flags = Object.entries(FLAGS).flatMap(([flag, opposite]) => {
    const last = wanted.findLast((option) => option === flag || option === opposite);
    return last === undefined || (last === flag) === live.includes(flag) ? [] : [last];
  });
  const [size, liveSize] = [wanted, live].map((options) =>
    options.findLast((option) => option.startsWith('size=')),
  );
  const [bytes, liveBytes] = [bytesOf(size), bytesOf(liveSize)];
  // The kernel rounds up to a page, of which the largest is 64 KiB.
  const resized = bytes && liveBytes && (liveBytes < bytes || liveBytes - bytes >= 65_536);
  return size && resized ? [...flags, size] : flags;
}
