import { z } from 'zod';
import { requireProgram } from '../../../platform/api/command-context.js';
import type { Host } from '../../../platform/api/host.js';
import { HostError } from '../../../platform/api/probe.js';
import { sparingMounts } from '../../../platform/posix/files/remove.js';
import { absolutePath } from '../../api/arguments.js';
import { defineState } from '../../api/state.js';
import { absentThing, pathKey, presentThing } from '../../api/things.js';
import { cannot, right } from '../../api/verdict.js';
import { requireRemovableByCommand } from '../../files/write/removal.js';
import { objectName, serverPort } from '../database/arguments.js';
import { creation, differences, dropping } from '../database/changes.js';

const KIND = 'PostgreSQL cluster';

const place = z.strictObject({
  name: z
    .string()
    .regex(/^\w[\w.-]*$/, 'must be letters, digits, "_", "." and "-"')
    .describe('The cluster.'),
  version: z
    .string()
    .regex(/^\d+(?:\.\d)?$/, 'must be a major version, such as 15')
    .describe("PostgreSQL's major version."),
});

type Place = z.output<typeof place>;

const keyOf = ({ version, name }: Place): string => `${version}/${name}`;

/** The columns are the version, name, port, status, owner, data directory and log file. */
const ROW = /^(\S+) +(\S+) +(\d+) +\S+ +\S+ +(.*?) +\S+ *$/gm;

async function clusterOn(host: Host, args: Place): Promise<{ port: number; datadir: string } | undefined> {
  const [{ exitCode, stdout, stderr }] = await Promise.all([
    host.query(['pg_lsclusters', '--no-header']),
    requireProgram(host, 'pg_lsclusters', "Debian's or Ubuntu's package postgresql"),
  ]);
  if (exitCode !== 0) throw new HostError(`pg_lsclusters failed: ${stderr.trim().slice(-1000)}`);
  const row = [...stdout.matchAll(ROW)].find(
    ([, version, name]) => version === args.version && name === args.name,
  );
  return row && { port: Number(row[3]), datadir: row[4] ?? '' };
}

const optionsOf = (values: Record<string, string | number | boolean | undefined>): string[] =>
  Object.entries(values).flatMap(([name, value]) =>
    value ? `--${name}${value === true ? '' : `=${value}`}` : [],
  );

export const clusterPresent = defineState({
  name: 'postgres_cluster.present',
  summary: 'A PostgreSQL cluster exists, on Debian or Ubuntu. The step does not start it.',
  example: 'reports:\n  postgres_cluster.present:\n    - version: 15\n    - port: 5433\n',
  platforms: ['posix'],
  effects: 'commands',
  schema: place.extend({
    port: serverPort.optional().describe('Its port. The step fails if an existing cluster has another.'),
    datadir: absolutePath.transform(pathKey).optional().describe('Its data directory, likewise.'),
    encoding: objectName.optional().describe('The encoding of a new cluster.'),
    locale: objectName.optional().describe('The locale of a new cluster.'),
    allow_group_access: z.boolean().optional().describe("The owner's group may read a new cluster's files."),
    data_checksums: z.boolean().optional().describe('A new cluster has checksums on its pages.'),
    wal_segsize: z
      .number()
      .int()
      .positive()
      .optional()
      .describe("The size of a new cluster's WAL segments, in MB."),
  }),
  owns: (args) => [
    {
      ...presentThing(KIND, keyOf(args), undefined, { port: args.port, datadir: args.datadir }),
      exists: async (host) => (await clusterOn(host, args)) !== undefined,
      paths: () => [`/etc/postgresql/${keyOf(args)}`, args.datadir ?? `/var/lib/postgresql/${keyOf(args)}`],
    },
  ],
  async check(args, host) {
    const { port, datadir, encoding, locale } = args;
    const found = await clusterOn(host, args);
    const changes = differences(found, { port, datadir });
    if (found)
      return Object.keys(changes).length === 0
        ? right('the cluster exists')
        : cannot(
            `The cluster has the port ${found.port} and the data directory ${found.datadir}. Correct the step, or change them in its postgresql.conf.`,
          );
    const forInitdb = optionsOf({
      'allow-group-access': args.allow_group_access,
      'data-checksums': args.data_checksums,
      'wal-segsize': args.wal_segsize,
    });
    const own = optionsOf({ port, datadir, encoding, locale });
    return creation('cluster', keyOf(args), changes, {
      kind: 'run',
      command: ['pg_createcluster', ...own, args.version, args.name, '--', ...forInitdb],
      uninterruptible: true,
    });
  },
});

export const clusterAbsent = defineState({
  name: 'postgres_cluster.absent',
  summary: 'A PostgreSQL cluster does not exist. It is stopped, and all its databases are deleted.',
  example: 'old-reports:\n  postgres_cluster.absent:\n    - version: 15\n',
  platforms: ['posix'],
  effects: 'commands',
  schema: place,
  owns: (args) => [absentThing(KIND, keyOf(args))],
  async check(args, host) {
    const found = await clusterOn(host, args);
    if (!found) return right('there is no such cluster');
    const command = ['pg_dropcluster', '--stop', args.version, args.name];
    const run = { kind: 'run', command, uninterruptible: true } as const;
    // A broken cluster may have no data directory.
    if (!found.datadir.startsWith('/')) return dropping('cluster', keyOf(args), run);
    // A disk of its own for the data directory is usual, and holds nothing but the cluster.
    await requireRemovableByCommand(host, found.datadir, true);
    return dropping('cluster', keyOf(args), sparingMounts(run, found.datadir, true));
  },
});
