import type { Host } from '../../../platform/api/host.js';
import { cannot, type Cannot } from '../../api/verdict.js';

/** The files by which systemd, systemd-nspawn, Docker and podman mark a container. */
const MARKS = ['/run/systemd/container', '/run/host/container-manager', '/.dockerenv', '/run/.containerenv'];

/** A container's kernel is that of the machine around it, which a step on the container must not change. */
export async function refusalInContainer(host: Host, action: string): Promise<Cannot | undefined> {
  const found = await Promise.all(MARKS.map((path) => host.exists(path)));
  if (!found.includes(true)) return undefined;
  return cannot(
    `Cannot ${action}: the host is a container, and shares its kernel. Do that on the machine that runs it.`,
  );
}
