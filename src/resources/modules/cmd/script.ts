import { z } from 'zod';
import type { Host } from '../../../platform/api/host.js';
import { formatBytes, LIMITS } from '../../../input/limits.js';
import { plainText } from '../../api/arguments.js';
import { isUrl, shownUrl } from '../../files/source/download.js';
import { prepareSource, sourceArguments, type Source } from '../../files/source/index.js';
import { templateArguments } from '../../files/source/template.js';
import { posixOnly } from '../../api/platform-rules.js';
import { ArgumentError, defineState, type Preparation } from '../../api/state.js';
import { ownsNothing } from '../../api/things.js';
import { cannot, right, type Verdict } from '../../api/verdict.js';
import { commandArguments, contextOf, isShellText, runVerdict, type CommandArguments } from './command.js';

const schema = z.strictObject({
  name: plainText
    .min(1)
    .describe('The source, unless `source` is given. Words after the first are its arguments.'),
  args: z
    .union([plainText, z.array(plainText)])
    .optional()
    .describe('Its arguments: text for the shell, or a list that no shell reads.'),
  ...sourceArguments,
  ...templateArguments,
  ...commandArguments,
  bg: posixOnly(commandArguments.bg).describe(commandArguments.bg.description ?? ''),
});

interface Prepared extends CommandArguments {
  readonly script: Source;
  /** The script's source, as messages show it. */
  readonly origin: string;
  readonly words: string | readonly string[];
}

async function prepare(args: z.output<typeof schema>, tree: Preparation): Promise<Prepared> {
  const [, first = '', rest = ''] = /^\s*(\S*)\s*(.*)$/s.exec(args.name) ?? [];
  const { source = first } = args;
  const script = await prepareSource(source, { ...args, argument: args.source ? 'source' : 'name' }, tree);
  const [written = ''] = [source]
    .flat()
    .flatMap((item) => (typeof item === 'string' ? item : Object.keys(item)));
  const origin = isUrl(written) ? shownUrl(written) : written;
  // When `source` is given, `name` is usually a label such as "set up the database". Its further words are the
  // script's arguments only if its first word names the script.
  const isCall = args.source === undefined || fileName(first) === fileName(origin);
  if (isCall && rest !== '' && args.args !== undefined)
    throw new ArgumentError('args', 'the name holds arguments as well. Give them in one place.');
  return { ...args, script, origin, words: args.args ?? (isCall ? rest : '') };
}

const fileName = (path: string): string => path.replace(/^.*[/\\]|\.(?:hbs|jinja|j2)$/g, '');

async function run(args: Prepared, host: Host): Promise<Verdict> {
  const { origin, words } = args;
  const content = await args.script.open(host);
  if (content.size > LIMITS.hostFileBytes)
    return cannot(
      `${origin} is larger than ${formatBytes(LIMITS.hostFileBytes)}. Use file.managed and cmd.run.`,
    );
  const script = { name: fileName(origin).replace(/^\.*$/, 'script'), bytes: await content.bytes() };
  const label = `the script ${[origin, words].flat().join(' ')}`.trimEnd();
  return runVerdict({ command: words, script, label }, args, host);
}

export const cmdScript = defineState({
  name: 'cmd.script',
  summary: 'Sends a script to the host, runs it as `cmd.run` would, and removes it again.',
  example:
    'migrate:\n  cmd.script:\n    - source: /opt/app/migrate.sh\n    - args: [--to, "42"]\n    - runas: app\n',
  platforms: ['posix', 'windows'],
  effects: 'commands',
  owns: ownsNothing,
  hasOutput: true,
  isShellText,
  judgedByExitStatus: true,
  revertible: { needs: 'undo' },
  schema,
  prepare,
  check: run,
  react: run,
  guardContext: (args) => contextOf(args),
});

export const cmdWaitScript = defineState({
  name: 'cmd.wait_script',
  summary: 'As `cmd.script`, but only when a step that it names in `watch` or `listen` has changed.',
  example:
    '/etc/app.conf:\n  file.managed:\n    - contents: workers=4\n\n/opt/app/rebuild.sh:\n  cmd.wait_script:\n    - watch: [{ file: /etc/app.conf }]\n',
  platforms: ['posix', 'windows'],
  effects: 'commands',
  owns: ownsNothing,
  hasOutput: true,
  isShellText,
  judgedByExitStatus: true,
  revertible: { needs: 'undo' },
  schema,
  prepare,
  check: () => Promise.resolve(right('nothing that it watches has changed')),
  react: run,
  guardContext: (args) => contextOf(args),
});
