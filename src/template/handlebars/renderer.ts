// The Handlebars renderer. The library only parses: tssh evaluates templates itself (run.ts), because it has to
// handle values that are not known before connecting.
//
// A source file is rendered straight to text. A state file is rendered in three stages, so that a value can never
// change the structure of the YAML:
//
// 1. Run the template, and record its literal text apart from the `{{...}}` values (skeleton.ts).
// 2. Parse the "skeleton" as YAML: the literal text with a placeholder token for each value.
// 3. Replace the tokens in the parsed nodes with the host's values (fill.ts).
//
// Hosts that take the same branches have the same skeleton, so stage 2 runs once for all of them.
import type { Node } from '../../input/node.js';
import { InputError, type Origin } from '../../input/problem.js';
import type { Secrets } from '../../secrets/index.js';
import { linesOf, parseYaml } from '../../input/yaml/yaml.js';
import type { Finding, Rendered, Renderer, Scope, TemplateFile } from '../renderer.js';
import { compileFill, type Fill } from './fill.js';
import type { Helper } from './functions.js';
import { explainJinjaStatement } from './jinja-mistakes.js';
import { parseTemplate } from './parse.js';
import { helpersWith, type TemplateHelper } from './plugin-helpers.js';
import { gatheringFacts } from './reads.js';
import { refuseAt, runTemplate } from './run.js';
import { skeletonOf, TOKEN, TOKEN_START, SegmentRecorder, type Segments } from './skeleton.js';
import type { Statement } from './syntax.js';
import { TextWriter } from './text-writer.js';
import { translate } from './translate.js';

interface Template {
  readonly statements: readonly Statement[];
  readonly locate: (line: number) => Origin;
  readonly secrets?: Secrets;
  /** Parsed skeletons, most recently used first. Hosts that take the same branches share one. */
  readonly skeletons: ParsedSkeleton[];
}

interface ParsedSkeleton {
  readonly segments: Segments;
  readonly parsed: Rendered<Fill>;
}

/** The limit for each file. Most fleets need only a few, and it bounds the memory if every host needs its own. */
const MAX_CACHED_SKELETONS = 16;

export function createHandlebarsRenderer(
  secrets?: Secrets,
  pluginHelpers?: ReadonlyMap<string, TemplateHelper>,
): Renderer {
  const helpers = helpersWith(pluginHelpers);
  const templates = new WeakMap<TemplateFile, Rendered<Template>>();

  const using =
    <Output>(render: (template: Template, scope: Scope) => Rendered<Output>) =>
    (file: TemplateFile, scope: Scope): Promise<Rendered<Output>> => {
      let compiled = templates.get(file);
      if (!compiled)
        templates.set(file, (compiled = attempt(() => compile(file, secrets, helpers), 'definite')));
      const { output: template, findings } = compiled;
      if (!template) return Promise.resolve({ findings });
      return gatheringFacts(scope, () => attempt(() => render(template, scope)));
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
  return { output: { statements, locate, secrets, skeletons: [] }, findings: [] };
}

function renderText({ statements, locate, secrets }: Template, scope: Scope): Rendered<string> {
  const writer = new TextWriter(locate);
  const findings = runTemplate(statements, scope, writer, secrets?.forRecords);
  return { output: writer.output, findings };
}

function renderData(template: Template, scope: Scope): Rendered<Node> {
  const recorder = new SegmentRecorder(template.locate);
  const findings = runTemplate(template.statements, scope, recorder, template.secrets?.forRecords);
  const { output: fill, findings: mistakes } = cachedSkeleton(recorder.segments, template).parsed;
  if (!fill) return { findings: [...findings, ...mistakes] };
  return { output: fill({ values: recorder.values, findings }), findings };
}

function cachedSkeleton(segments: Segments, template: Template): ParsedSkeleton {
  const { skeletons } = template;
  const found = skeletons.findIndex(
    (skeleton) =>
      skeleton.segments.length === segments.length &&
      skeleton.segments.every((item, index) => item === segments[index]),
  );
  const [cached = { segments, parsed: attempt(() => parse(segments, template)) }] =
    found < 0 ? [] : skeletons.splice(found, 1);
  if (skeletons.unshift(cached) > MAX_CACHED_SKELETONS) skeletons.pop();
  return cached;
}

/**
 * Refuses a `{{...}}` in the text of a secret's YAML tag. Such a tag runs a command or reads a file on the
 * controller, so a variable or a host's fact must not influence it.
 */
const withoutTokens = (secrets: Secrets): Pick<Secrets, 'refer'> => ({
  refer: (tag, text, at) =>
    text.includes(TOKEN_START)
      ? refuseAt(
          at,
          `the text after ${tag} cannot hold {{...}}. Give each host its own secret in the inventory.`,
        )
      : secrets.refer(tag, text, at),
});

function parse(segments: Segments, { locate, secrets }: Template): Rendered<Fill> {
  const { text, sourceLines, slots } = skeletonOf(segments);
  const inSource = (line: number): Origin => locate(sourceLines[line - 1] ?? sourceLines.at(-1) ?? 1);
  try {
    const root = parseYaml(text, {
      code: 'states',
      locate: inSource,
      secrets: secrets && withoutTokens(secrets),
    });
    return { output: compileFill(root, slots), findings: [] };
  } catch (error) {
    for (const [index, line] of error instanceof InputError ? text.split('\n').entries() : []) {
      const jinja = explainJinjaStatement(line);
      if (jinja) refuseAt(inSource(index + 1), jinja);
    }
    throw error;
  }
}
