import { z } from 'zod';
import type { Host } from '../../../platform/api/host.js';
import type { Command, RunCommand } from '../../../platform/api/operation.js';
import { HostError } from '../../../platform/api/probe.js';
import { accountName } from '../../api/arguments.js';

const BROKER_USER = 'rabbitmq';
const NOT_FOUND = 127;
/** rabbitmqctl cannot reach the node, or the node's broker is stopped. */
const NOT_RUNNING: readonly (number | null)[] = [69, 64];

export const runas = accountName
  .optional()
  .describe("The system user that runs RabbitMQ's tool. Only an installation without a package needs it.");

/** One of RabbitMQ's tools. Packages put them in an `sbin`, which is on root's PATH alone. */
export const tool = (words: readonly string[], runAs: string | undefined): Command => ({
  command: ['sh', '-c', 'PATH=$PATH:/usr/local/sbin:/usr/sbin; exec "$@"', 'sh', ...words],
  // Erlang decodes its arguments by the locale.
  env: { LC_ALL: 'C.UTF-8' },
  cwd: '/',
  runAs,
});

/**
 * For root, Debian's rabbitmqctl passes its arguments through `su -c`, where a shell expands `$` and backticks in them.
 * For the broker's own user it leaves them alone, so tssh changes to that user itself.
 */
async function control(host: Host, words: readonly string[], user = 'root'): Promise<Command> {
  const own = (await host.user(BROKER_USER)) ? BROKER_USER : undefined;
  return tool(['rabbitmqctl', '--silent', ...words], user === 'root' ? own : user);
}

/** Runs a tool that prints JSON. Steps that give the same command share one run of it. */
export async function readJson<Data>(host: Host, command: Command, shape: z.ZodType<Data>): Promise<Data> {
  const { exitCode, stdout, stderr } = await host.inspect(command);
  if (exitCode === NOT_FOUND)
    throw new HostError("The host lacks RabbitMQ's tools. Install rabbitmq-server in an earlier step.");
  // The first line names the cause, and a page of general advice follows.
  const said = stderr.trim().split('\n', 1).join('').slice(0, 500);
  if (NOT_RUNNING.includes(exitCode))
    throw new HostError(`RabbitMQ does not answer. Start rabbitmq-server in an earlier step. ${said}`);
  if (exitCode !== 0)
    throw new HostError(`Cannot read from RabbitMQ (exit status ${String(exitCode)}). ${said}`);
  try {
    return shape.parse(JSON.parse(stdout));
  } catch {
    // The parser's message would quote the output, which has password hashes.
    throw new HostError("Cannot read from RabbitMQ: its tool's output is not the JSON that tssh expects.");
  }
}

const USER = z.looseObject({
  name: z.string(),
  password_hash: z.string(),
  hashing_algorithm: z.string().nullish(),
  tags: z.array(z.string()),
});
const PERMISSION = z.object({
  user: z.string(),
  vhost: z.string(),
  configure: z.string(),
  write: z.string(),
  read: z.string(),
});
const DEFINITIONS = z.object({
  users: z.array(USER),
  vhosts: z.array(z.object({ name: z.string() })),
  permissions: z.array(PERMISSION),
});

export type User = z.output<typeof USER>;
export type Definitions = z.output<typeof DEFINITIONS>;

/** All users, virtual hosts and permissions in one call, since each call starts an Erlang VM. */
export const definitionsOf = async (host: Host, user?: string): Promise<Definitions> =>
  readJson(host, await control(host, ['export_definitions', '-'], user), DEFINITIONS);

export const execute = async (host: Host, words: readonly string[], user?: string): Promise<RunCommand> => ({
  kind: 'run',
  ...(await control(host, words, user)),
  label: `rabbitmqctl ${words.join(' ')}`,
});
