import { parseSaltYaml, YamlMistake, type SecretReader } from '../../salt/yaml/index.js';
import type { Node } from '../../source/node.js';
import { InputError } from '../../source/problem.js';
import type { Secrets } from '../../source/secrets/index.js';
import type { Rendering } from '../jinja/index.js';
import type { TemplateFile } from '../renderer.js';

/** For each file. A fleet has few shapes, and one whose every host differs must not fill the memory. */
const PARSES_KEPT = 16;
const LONGEST_LINE_SHOWN = 300;

/** A tag runs a command or reads a file on the controller, so it counts only as the user wrote it. */
const secretReader =
  (secrets: Secrets): SecretReader =>
  (tag, text, at) => {
    const [, after = ''] = at.text.split(`${tag} `);
    const written = after.trim().replace(/^["']/, '');
    const isWhole = written.startsWith(text) && /^["']?\s*(?:$|[#,\]}])/.test(written.slice(text.length));
    const isLiteral = tag === '!age' ? after !== '' : isWhole;
    return isLiteral && text !== '' ? secrets.refer(tag, text, at) : undefined;
  };

/** Parses what a file rendered to. Hosts whose text is equal share one parse. */
export function createDocuments(
  secrets: Secrets | undefined,
): (file: TemplateFile, rendering: Rendering) => Node {
  const byFile = new WeakMap<TemplateFile, Map<string, Node>>();
  return (file, rendering) => {
    const { text } = rendering;
    const parses = byFile.get(file) ?? new Map<string, Node>();
    const node = parses.get(text) ?? parse(rendering, secrets);
    parses.delete(text);
    byFile.set(file, parses.set(text, node));
    const [oldest] = parses.keys();
    if (parses.size > PARSES_KEPT && oldest !== undefined) parses.delete(oldest);
    return node;
  };
}

function parse(rendering: Rendering, secrets: Secrets | undefined): Node {
  const { text } = rendering;
  try {
    return parseSaltYaml(text, (line) => rendering.originOf(line), secrets && secretReader(secrets));
  } catch (error) {
    if (!(error instanceof YamlMistake)) throw error;
    const at = rendering.originOf(error.line);
    const rendered = text.split('\n')[error.line - 1]?.trim() ?? '';
    // A part of a line could be a part of a secret, which would not be masked.
    const isNews = rendered !== at.text.trim() && rendered.length <= LONGEST_LINE_SHOWN;
    throw new InputError('states', {
      message: error.message + (isNews ? `\n  It renders to: ${rendered}` : ''),
      at,
    });
  }
}
