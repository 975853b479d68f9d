import type { Host } from '../../../platform/api/host.js';
import { HostError } from '../../../platform/api/probe.js';

/** Normalises a locale's name for comparison: `en_US.UTF-8` and `en_US.utf8` are the same locale. */
export const comparable = (name: string): string =>
  name.replace(/\.[^@]+/, (charset) => charset.toLowerCase().replaceAll('-', ''));

export async function isAvailable(host: Host, name: string): Promise<boolean> {
  const { exitCode, stdout, stderr } = await host.query(['locale', '-a']);
  if (exitCode === 127)
    throw new HostError('The host has no "locale", so its C library has no locales to manage.');
  if (exitCode !== 0) throw new HostError(`locale -a failed: ${stderr.trim()}`);
  return stdout.split('\n').some((each) => comparable(each) === comparable(name));
}
