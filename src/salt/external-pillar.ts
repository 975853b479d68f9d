// Pillar data that a command on the controller prints: `cmd_yaml` and `cmd_json` of `ext_pillar`, and a program given to `--pillar`.
import { nodeOf, type Node } from '../input/node.js';
import type { Origin } from '../input/problem.js';
import { fromJson, type Json } from '../input/value.js';
import { HostError } from '../platform/api/probe.js';
import { PyError } from '../python/index.js';
import { connectedHost, type Minion } from './minion.js';
import type { Entries } from './nodes.js';
import type { ExternalPillar } from './setup.js';
import { entriesOf, refuse } from './targeting/top.js';
import { parseSaltYaml, SaltYamlError } from './yaml/index.js';

export interface PillarCommand {
  /** Names the command in messages. */
  readonly title: string;
  readonly at?: Origin;
  readonly command: string | readonly string[];
  readonly isJson?: boolean;
}

const STDERR_SHOWN = 1000;

/** The command of an `ext_pillar` item, if it is one. As in Salt, `%s` stands for the host's name. */
export function commandOf({ name, settings, at }: ExternalPillar, id: string): PillarCommand | undefined {
  if (name !== 'cmd_yaml' && name !== 'cmd_json') return undefined;
  if (settings.kind !== 'scalar') refuse(at, `${name} takes one command.`);
  const { text } = settings.scalar;
  // The command may have %s inside quotes of its own, so no quoting would be right for every command.
  if (text.includes('%s') && !/^[\w.@:+=-]+$/.test(id))
    refuse(
      at,
      `the name "${id}" cannot stand for %s, because the shell would read it as syntax. Rename the host.`,
    );
  return { title: name, at, command: text.replaceAll('%s', id), isJson: name === 'cmd_json' };
}

/** Runs the command. Salt goes on without the data of one that fails, which would give the host other states. */
export async function readCommandPillar(source: PillarCommand, minion: Minion): Promise<Entries> {
  const { title, at, command } = source;
  try {
    const { exitCode, stdout, stderr } = await connectedHost(minion, title).inspect({
      command,
      cwd: minion.setup.root,
    });
    const said = stderr.trim().slice(-STDERR_SHOWN);
    if (exitCode !== 0)
      refuse(
        at,
        `${title} ended with exit ${String(exitCode)} for ${minion.host.name}${said ? `: ${said}` : '.'}`,
      );
    return entriesOf(parse(stdout, source), `${title} must print a map`);
  } catch (error) {
    if (!(error instanceof PyError || error instanceof HostError)) throw error;
    return refuse(at, error.message);
  }
}

/** No error quotes the output, which may hold passwords. */
function parse(output: string, { title, at, isJson }: PillarCommand): Node {
  const origin = at ?? { file: title, line: 1, text: '' };
  try {
    return isJson
      ? nodeOf(fromJson(JSON.parse(output) as Json), origin)
      : parseSaltYaml(output, () => origin);
  } catch (error) {
    if (error instanceof SaltYamlError)
      refuse(at, `line ${error.line} of what ${title} printed is not valid YAML.`);
    if (error instanceof SyntaxError) refuse(at, `what ${title} printed is not valid JSON.`);
    throw error;
  }
}
