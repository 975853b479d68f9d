import { mkdir } from 'node:fs/promises';
import { resolve } from 'node:path';
import { InputError } from '../../../input/problem.js';
import { HostError } from '../../../platform/api/probe.js';
import { isWindowsPath } from '../../../platform/api/windows-names.js';
import { abandonedWith } from '../../../platform/session/errors.js';
import type { Project } from '../../../project/open.js';
import type { HostOutcome } from '../../events/events.js';
import { masked } from '../../events/masking.js';
import { hostsOf } from '../../fleet/targets.js';
import { inOrderOf, visitHosts, type FleetOptions } from '../../fleet/visit-hosts.js';
import type { Survey } from '../collect.js';
import { readerFor } from '../../access/reader.js';
import { copyFromHost, type Fetched } from './copy.js';
import { HostFolder } from './host-folder.js';

export interface FetchOptions extends FleetOptions {
  /** The absolute path of a file or folder on the hosts. */
  readonly path: string;
  /** The folder on the controller. Each host's files go to `to/HOST/path`. */
  readonly to: string;
}

export type HostFetch = HostOutcome & Fetched;

/** Copies a file or folder from each host. It writes nothing on the hosts, and no job is recorded. */
export async function fetchFiles(project: Project, options: FetchOptions): Promise<Survey<HostFetch>> {
  const { path } = options;
  if (!(path.startsWith('/') || isWindowsPath(path)) || /\0|(?:^|[/\\])\.\.(?:$|[/\\])/.test(path))
    throw refusal(
      `--path ${JSON.stringify(path)}: expected an absolute path without "..", as in /var/log/syslog.`,
    );
  const hosts = await hostsOf(project, options);
  const to = resolve(project.cwd, options.to);
  await mkdir(to, { recursive: true }).catch((error: unknown) => {
    throw refusal(
      `--to ${JSON.stringify(options.to)}: the folder cannot be made. ${(error as Error).message}`,
    );
  });

  const stop = abandonedWith(options.stop, options.abandon);
  const claimed = new Map<string, string>();
  const done = new Map<string, Fetched>();
  const found = new Map<string, HostFetch>();
  await visitHosts(hosts, options, {
    async work({ name }, session) {
      const fetched: Fetched = { files: [], skipped: [] };
      done.set(name, fetched);
      const folder = new HostFolder(to, name, claimed);
      try {
        const changed = await copyFromHost(path, {
          reader: () => readerFor(session)(),
          folder,
          fetched,
          stop,
        });
        return { status: changed ? 'changed' : 'ok', error: null };
      } catch (error) {
        const isOfController = error instanceof Error && 'syscall' in error;
        if (!(error instanceof HostError || isOfController)) throw error;
        return { status: 'failed', error: { code: 'fetch-failed', message: error.message } };
      }
    },
    finished: ({ name }, outcome) =>
      found.set(name, { ...outcome, ...(done.get(name) ?? { files: [], skipped: [] }) }),
  });
  return masked(project.secrets, { version: 1, error: null, hosts: inOrderOf(hosts, found) });
}

const refusal = (message: string): InputError => new InputError('usage', { message });
