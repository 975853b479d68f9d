import { findMentions, type Mentions } from '../../salt/mentions.js';
import { InputError } from '../../input/problem.js';
import type { JinjaError } from '../jinja/index.js';
import type { Finding, TemplateFile } from '../renderer.js';
import type { Engine } from './engines.js';
import { pipelineOf } from './pipeline.js';

const UNKNOWN_NAME = /^There is no (?:filter|test) "([^"]+)"/;
const UNKNOWN_FUNCTION = /^salt\['([^']+)'\] is not supported/;

export function findingOf({ problem, reason }: JinjaError): Finding {
  const called = UNKNOWN_FUNCTION.exec(reason)?.[1];
  if (called !== undefined) return { ...problem, unsupported: { kind: 'template function', name: called } };
  const name = UNKNOWN_NAME.exec(reason)?.[1];
  return name === undefined ? problem : { ...problem, unsupported: { kind: 'filter', name } };
}

export interface FileSurvey {
  /** The state functions that the file calls, in any branch. */
  readonly calls: Mentions['calls'];
  /** Its syntax errors, and the renderers, filters and `salt[...]` functions that it needs and tssh lacks. */
  readonly findings: Finding[];
}

/** Reads a file's text without rendering it, so that it sees the branches that no host takes too. */
export function surveyFile(
  file: TemplateFile,
  engineOf: (file: TemplateFile) => Engine,
  hasFunction: (name: string) => boolean,
  renderer?: string,
): FileSurvey {
  const { usesJinja = true, refusal } = file.path.endsWith('.sls') ? pipelineOf(file, renderer) : {};
  if (refusal) return { calls: [], findings: [refusal] };
  const { calls, functions } = findMentions(file.path, file.text);
  if (!usesJinja) return { calls, findings: [] };
  const lacking = functions
    .filter(({ name }) => !hasFunction(name))
    .map(({ name, at }): Finding => ({
      message: `salt['${name}'] is not supported.`,
      at,
      unsupported: { kind: 'template function', name },
    }));
  try {
    const engine = engineOf(file);
    return { calls, findings: [...engine.environment.check(engine.file).map(findingOf), ...lacking] };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { calls, findings: [...error.problems, ...lacking] };
  }
}
