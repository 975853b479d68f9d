import { formatBytes, LIMITS } from '../../source/limits.js';
import type { Node } from '../../source/node.js';
import { InputError, type Origin } from '../../source/problem.js';
import type { Secrets } from '../../source/secrets/index.js';
import { linesOf, parseYaml } from '../../source/yaml.js';
import type { Finding, Rendered, Renderer, Scope, TemplateFile } from '../renderer.js';
import { fill } from './fill.js';
import type { Helper } from './functions.js';
import { textOf } from './meaning.js';
import { parseTemplate } from './parse.js';
import { helpersWith, type TemplateHelper } from './plugged.js';
import { refuseAt, runTemplate } from './run.js';
import { skeletonWriter, TOKEN, TOKEN_START, type Skeleton } from './skeleton.js';
import type { Statement } from './syntax.js';
import { translate } from './translate.js';

interface Template {
  readonly statements: readonly Statement[];
  readonly locate: (line: number) => Origin;
  readonly secrets?: Secrets;
  /** Hosts that take the same branches share a parse, whatever their values. */
  readonly parses: Map<string, Rendered<Node>>;
}

/** For each file. A fleet has few shapes, and one whose every host differs must not fill the memory. */
const PARSES_KEPT = 16;

export function createHandlebarsRenderer(
  secrets?: Secrets,
  own?: ReadonlyMap<string, TemplateHelper>,
): Renderer {
  const helpers = helpersWith(own);
  const templates = new WeakMap<TemplateFile, Rendered<Template>>();

  const using =
    <Output>(render: (template: Template, scope: Scope) => Rendered<Output>) =>
    (file: TemplateFile, scope: Scope): Promise<Rendered<Output>> => {
      const compiled = templates.get(file) ?? attempt(() => compile(file, secrets, helpers), 'definite');
      templates.set(file, compiled);
      const { output: template, findings } = compiled;
      return Promise.resolve(template ? attempt(() => render(template, scope)) : { findings });
    };

  return {
    sourceSuffixes: ['.hbs'],
    stateSuffixes: ['.yaml', '.yml', '.json'],
    renderText: using(renderText),
    renderData: using(renderData),
  };
}

function attempt<Output>(work: () => Rendered<Output>, kind?: Finding['kind']): Rendered<Output> {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return {
      findings: error.problems.map(({ message, at }) => ({
        message: message.replace(TOKEN, '{{...}}'),
        at,
        kind,
      })),
    };
  }
}

function compile(
  { path, text }: TemplateFile,
  secrets: Secrets | undefined,
  helpers: ReadonlyMap<string, Helper>,
): Rendered<Template> {
  const locate = linesOf(path, text);
  const statements: Statement[] = text.includes('{{')
    ? translate(parseTemplate(text, locate), locate, helpers)
    : [{ kind: 'text', text, line: 1 }];
  return { output: { statements, locate, secrets, parses: new Map() }, findings: [] };
}

function renderText({ statements, locate }: Template, scope: Scope): Rendered<string> {
  const pieces: string[] = [];
  let length = 0;
  const write = (text: string, line: number): void => {
    length += text.length;
    if (length > LIMITS.templateOutputBytes) {
      refuseAt(
        locate(line),
        `this template renders to more than ${formatBytes(LIMITS.templateOutputBytes)}, which is the limit.`,
      );
    }
    pieces.push(text);
  };
  const findings = runTemplate(statements, scope, {
    text: ({ text, line }) => {
      write(text, line);
    },
    value: (value, { line }) => {
      write(textOf(value), line);
    },
  });
  return { output: pieces.join(''), findings };
}

function renderData(template: Template, scope: Scope): Rendered<Node> {
  const writer = skeletonWriter(template.locate);
  const findings = runTemplate(template.statements, scope, writer);
  const skeleton = writer.finish();
  const parsed = parseSkeleton(skeleton, template);
  if (!parsed.output) return { findings: [...findings, ...parsed.findings] };
  const { slots } = skeleton;
  return { output: slots.length > 0 ? fill(parsed.output, { slots, findings }) : parsed.output, findings };
}

/** A tag runs a command or reads a file on the controller, so no value may have a say in it. */
const asWritten = (secrets: Secrets): Pick<Secrets, 'refer'> => ({
  refer: (tag, text, at) =>
    text.includes(TOKEN_START)
      ? refuseAt(
          at,
          `the text after ${tag} cannot hold {{...}}. Give each host its own secret in the inventory.`,
        )
      : secrets.refer(tag, text, at),
});

function parseSkeleton(
  { text, sourceLines }: Skeleton,
  { parses, locate, secrets }: Template,
): Rendered<Node> {
  const key = `${sourceLines.join()}\n${text}`;
  const locateRendered = (line: number): Origin => locate(sourceLines[line - 1] ?? sourceLines.at(-1) ?? 1);
  const parsed =
    parses.get(key) ??
    attempt(() => ({
      output: parseYaml(text, {
        code: 'states',
        locate: locateRendered,
        secrets: secrets && asWritten(secrets),
      }),
      findings: [],
    }));
  parses.delete(key);
  parses.set(key, parsed);
  const [oldest] = parses.keys();
  if (parses.size > PARSES_KEPT && oldest !== undefined) parses.delete(oldest);
  return parsed;
}
