import { z } from 'zod';
import type { Host } from '../../../platform/api/host.js';
import type { OperationResult, RunCommand } from '../../../platform/api/operation.js';
import { hasActiveTrigger, type ServiceAction } from '../../../platform/api/services.js';
import { absolutePath, plainText } from '../../api/arguments.js';
import { fileAbsent } from '../file/absent.js';
import { commandArguments, runVerdict } from '../cmd/command.js';
import { serviceName } from '../service/arguments.js';
import { bootVerdict } from '../service/boot.js';
import { knownStatus, noSuchService, serviceChange } from '../service/change.js';
import { maskVerdict, unmaskVerdict } from '../service/mask.js';
import {
  cannot,
  change,
  failed,
  failureOf,
  right,
  succeeded,
  type Outcome,
  type Verdict,
} from '../../api/verdict.js';

const { cwd, env, runas, shell, stdin, umask } = commandArguments;

export const serviceParameters = z.strictObject({ name: serviceName.optional() });
export const commandParameters = z.strictObject({
  cmd: plainText.min(1).optional().describe('The command of a `cmd` call.'),
  python_shell: z
    .literal(true)
    .optional()
    .describe('A shell always reads the command, so this can only be true.'),
  ...{ cwd, env, runas, shell, stdin, umask },
});

const otherParameters = z.strictObject({
  path: absolutePath.optional().describe('The path of a `file` call.'),
  dir_path: absolutePath.optional().describe('The directory of `file.mkdir`.'),
  length: z
    .string()
    .regex(/^\d+$/, 'must be a number of seconds')
    .optional()
    .describe('The seconds of `test.sleep`.'),
  signal: z
    .string()
    .regex(/^[a-z-]+$/, 'must be a word, such as reload')
    .optional()
    .describe('That of a `signal` call.'),
});

/** What may stand beside the function's name in Salt's old syntax, apart from `m_name`. */
export const besideParameters = { ...commandParameters.shape, ...otherParameters.shape };

export type CallParameters = z.output<typeof serviceParameters> &
  z.output<typeof commandParameters> &
  z.output<typeof otherParameters>;

/** One of Salt's execution functions. */
export interface Call {
  readonly parameters: z.ZodObject;
  /** The call's required parameter. A value that is given without a key is taken as this parameter. */
  readonly subject?: 'name' | 'cmd' | keyof typeof otherParameters.shape;
  verdict(subject: string, parameters: CallParameters, host: Host): Promise<Verdict>;
}

const onService = (verdict: (host: Host, name: string) => Promise<Verdict>): Call => ({
  parameters: serviceParameters,
  subject: 'name',
  verdict: (name, _, host) => verdict(host, name),
});

const action = (wanted: ServiceAction, instead?: ServiceAction): Call =>
  onService(async (host, name) => {
    const status = await knownStatus(host, name);
    const { state, canReload } = status;
    if (state === 'missing') return cannot(noSuchService(name));
    if (wanted === 'start' && state === 'running') return right(`${name} is running`);
    if (wanted === 'stop' && state === 'stopped' && !hasActiveTrigger(status))
      return right(`${name} is stopped`);
    return serviceChange(host, name, [instead && !(canReload && state === 'running') ? instead : wanted]);
  });

const DEFAULTS = z.object(commandArguments).parse({});
const command: Call = {
  parameters: commandParameters,
  subject: 'cmd',
  verdict: (cmd, parameters, host) => runVerdict({ command: cmd }, { ...DEFAULTS, ...parameters }, host),
};

const bare = (todo: string, done: string, commands: (host: Host) => readonly RunCommand[]): Call => ({
  parameters: z.strictObject({}),
  verdict(_subject, _parameters, host) {
    const operations = commands(host);
    if (operations.length === 0) return Promise.resolve(right(`there is no need to ${todo}`));
    const after = (_: Host, results: readonly OperationResult[]): Promise<Outcome> => {
      const trouble = failureOf(results);
      return Promise.resolve(
        trouble === undefined ? succeeded(done, { done: true }) : failed(`Could not ${todo}: ${trouble}`),
      );
    };
    return Promise.resolve(change({ todo, done, changes: {}, operations, after }));
  },
});

const taking = (
  subject: keyof typeof otherParameters.shape | undefined,
): Pick<Call, 'parameters' | 'subject'> => ({
  parameters: z.strictObject(subject ? { [subject]: otherParameters.shape[subject] } : {}),
  subject,
});

const program = (
  subject: Parameters<typeof taking>[0],
  argv: (subject: string, host: Host) => string[],
): Call => ({
  ...taking(subject),
  verdict: (given, _, host) => runVerdict({ command: argv(given, host) }, DEFAULTS, host),
});

const apachectl = ({ facts }: Host): string => (facts['os_family'] === 'Debian' ? 'apache2ctl' : 'apachectl');
const nothing: Call = { ...taking(undefined), verdict: () => Promise.resolve(right('it does nothing')) };

const removal: Call = {
  ...taking('path'),
  async verdict(name, _, host) {
    const args = fileAbsent.schema.safeParse({ name });
    if (!args.success) return cannot(`"${name}" ${args.error.issues[0]?.message ?? ''}.`);
    const verdict = await fileAbsent.check(args.data, host);
    if (verdict.kind !== 'change') return verdict;
    const after = (_: Host, results: readonly OperationResult[]): Promise<Outcome> => {
      const isDone = results.every(({ status }) => status === 'done');
      const why = failureOf(results) ?? 'the path changed meanwhile';
      return Promise.resolve(
        isDone ? succeeded(verdict.done, verdict.changes) : failed(`Could not ${verdict.todo}: ${why}`),
      );
    };
    return { after, ...verdict };
  },
};

export const CALLS: ReadonlyMap<string, Call> = new Map([
  ['service.start', action('start')],
  ['service.stop', action('stop')],
  ['service.restart', action('restart')],
  ['service.reload', action('reload')],
  ['service.force_reload', action('reload', 'restart')],
  ['service.enable', onService((host, name) => bootVerdict(host, name, true))],
  ['service.disable', onService((host, name) => bootVerdict(host, name, false))],
  ['service.mask', onService((host, name) => maskVerdict(host, name, false))],
  ['service.unmask', onService((host, name) => unmaskVerdict(host, name, false))],
  [
    'service.systemctl_reload',
    bare('read the units again', 'read the units again', (host) => host.services().rereadDefinitions()),
  ],
  ['cmd.run', command],
  ['cmd.run_all', command],
  ['cmd.run_stdout', command],
  ['cmd.run_stderr', command],
  ['cmd.shell', command],
  ['file.remove', removal],
  ['file.mkdir', program('dir_path', (path) => ['mkdir', '-p', '--', path])],
  ['apache.signal', program('signal', (signal, host) => [apachectl(host), '-k', signal])],
  ['nginx.configtest', program(undefined, () => ['nginx', '-t'])],
  ['nginx.signal', program('signal', (signal) => (signal === 'start' ? ['nginx'] : ['nginx', '-s', signal]))],
  ['firewalld.reload_rules', program(undefined, () => ['firewall-cmd', '--reload'])],
  ['test.ping', nothing],
  ['test.true', nothing],
  ['test.sleep', program('length', (seconds) => ['sleep', seconds])],
  [
    'pkg.refresh_db',
    bare('refresh the package lists', 'refreshed the package lists', (host) => [host.packages().refresh()]),
  ],
]);
