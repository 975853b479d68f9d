import {
  hasSameOrigins,
  parseSaltYaml,
  TextCache,
  SaltYamlError,
  type StateCache,
  type LineOrigins,
  type SecretReader,
} from '../../salt/yaml/index.js';
import type { Node } from '../../input/node.js';
import { InputError, type Origin } from '../../input/problem.js';
import type { Secrets } from '../../secrets/index.js';
import { shareEntries } from '../../input/shared-nodes.js';
import { linesOf } from '../../input/yaml/yaml.js';
import type { Rendering } from '../jinja/index.js';
import type { TemplateFile } from '../renderer.js';

const LONGEST_LINE_SHOWN = 300;

/**
 * Accepts a secret's tag only if it stands literally in the file's own line. A tag can run a command or read a file on
 * the controller, so rendered text, which may come from a host, must not supply one.
 */
const secretReader =
  (secrets: Secrets): SecretReader =>
  (tag, text, at) => {
    const [, after = ''] = at.text.split(`${tag} `);
    const written = after.trim().replace(/^["']/, '');
    const isWhole = written.startsWith(text) && /^["']?\s*(?:$|[#,\]}])/.test(written.slice(text.length));
    const isLiteral = tag === '!age' ? after !== '' : isWhole;
    return isLiteral && text !== '' ? secrets.refer(tag, text, at) : undefined;
  };

interface ParsedFile {
  readonly node: Node;
  readonly origins: LineOrigins;
}

interface FileCache {
  readonly files: TextCache<ParsedFile>;
  readonly states: StateCache;
}

const newFileCache = (): FileCache => ({ files: new TextCache(), states: new TextCache() });

/**
 * Returns a function that parses a file's rendering as Salt's YAML, or the file itself if it has no Jinja. Equal text,
 * whether a whole file or the body of one id, gives the same nodes for every host.
 */
export function createDocuments(
  secrets: Secrets | undefined,
): (file: TemplateFile, rendering?: Rendering) => Node {
  const plain = new WeakMap<TemplateFile, Node>();
  const byFile = new WeakMap<TemplateFile, FileCache>();

  function parsePlain(file: TemplateFile): Node {
    const { path, text } = file;
    let node = plain.get(file);
    if (!node)
      plain.set(file, (node = shareEntries(parse({ text, originOf: linesOf(path, text) }, secrets))));
    return node;
  }

  return (file, rendering) => {
    if (!rendering) return parsePlain(file);
    const { text } = rendering;
    const originOf = (line: number): Origin => rendering.originOf(line);
    const earlier = byFile.get(file);
    const { files, states } = earlier ?? newFileCache();
    if (!earlier) byFile.set(file, { files, states });
    files.makeRoom(text.length);
    const known = files.see(text);
    if (known && hasSameOrigins(known.origins, 0, originOf)) return known.node;
    states.makeRoom(text.length);
    // Text is cached when it is seen for the second time. Only a file's first rendering is cached at once, since a host
    // is compiled both before and after connecting.
    if (earlier && known === undefined) return parse(rendering, secrets, states);

    const origins = new Map<number, Origin>();
    const noting = (line: number): Origin => {
      const at = originOf(line);
      origins.set(line, at);
      return at;
    };
    const node = shareEntries(parse({ text, originOf: noting }, secrets, earlier?.states));
    files.set(text, { node, origins });
    return node;
  };
}

function parse(rendering: Rendering, secrets: Secrets | undefined, states?: StateCache): Node {
  const { text } = rendering;
  try {
    return parseSaltYaml(text, (line) => rendering.originOf(line), secrets && secretReader(secrets), states);
  } catch (error) {
    if (!(error instanceof SaltYamlError)) throw error;
    const at = rendering.originOf(error.line);
    const rendered = text.split('\n')[error.line - 1]?.trim() ?? '';
    // A long line is left out and not cut, because a cut could leave part of a secret, which would not be masked.
    const addsDetail = rendered !== at.text.trim() && rendered.length <= LONGEST_LINE_SHOWN;
    throw new InputError('states', {
      message: error.message + (addsDetail ? `\n  It renders to: ${rendered}` : ''),
      at,
    });
  }
}
