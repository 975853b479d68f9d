import { requireProgram } from '../../../platform/api/command-context.js';
import type { Host } from '../../../platform/api/host.js';
import { HostError } from '../../../platform/api/probe.js';

const PACKAGES = {
  semanage: 'policycoreutils-python-utils',
  restorecon: 'policycoreutils',
  getsebool: 'libselinux-utils (selinux-utils on Debian)',
};

/** Whether the kernel has a policy loaded, in enforcing or permissive mode. */
export const isOn = (host: Host): Promise<boolean> => host.exists('/sys/fs/selinux/enforce');

/** The lines that one of SELinux's tools prints. Steps that ask for the same list share one run of it. */
export async function linesFrom(
  host: Host,
  tool: keyof typeof PACKAGES,
  ...args: string[]
): Promise<string[]> {
  // A prefetch would run them again after each command, and they can take seconds.
  if (host.lookingAhead) throw new HostError(`${tool} is asked only at its step.`);
  const [{ exitCode, stdout, stderr }] = await Promise.all([
    host.query([tool, ...args]),
    requireProgram(host, tool, PACKAGES[tool]),
  ]);
  if (exitCode === 0) return stdout.split('\n');
  throw new HostError(`${tool} failed: ${stderr.trim().split('\n').at(-1) ?? ''}`);
}
