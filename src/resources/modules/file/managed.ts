import { z } from 'zod';
import { contentOf, type Content } from '../../../platform/api/content.js';
import type { Newline } from '../../../platform/api/files.js';
import { HostError } from '../../../platform/api/probe.js';
import { formatBytes, LIMITS } from '../../../input/limits.js';
import { BinaryScalar, isList, Scalar, type Value } from '../../../input/value.js';
import { ArgumentError, defineState, type Preparation } from '../../api/state.js';
import { wholeFileThings } from '../../files/write/things.js';
import { decodeFile } from '../../files/edit/encoding.js';
import { newlineArgument, withNewline } from '../../files/edit/line-ends.js';
import { atMostOne } from '../../api/exclusive.js';
import { prepareSource, sourceArguments, type Source } from '../../files/source/index.js';
import { renderInline, templateArguments } from '../../files/source/template.js';
import { checkWholeFile, wholeFileArguments } from '../../files/write/whole-file.js';

const lines = z.union([z.string(), z.array(z.string().nullable())]);
const { name, ...otherArguments } = wholeFileArguments;

const schema = z.strictObject({
  name,
  ...sourceArguments,
  contents: lines.optional().describe('The text itself, or a list of lines.'),
  contents_pillar: z
    .union([z.string(), z.array(z.string())])
    .optional()
    .describe("Where the text is in the host's vars, as `a:b:c`. Several are joined as lines."),
  contents_newline: z.boolean().default(true).describe('End that text with a newline if it has none.'),
  newline: newlineArgument.describe(
    "`lf` or `crlf`. By default that text gets the platform's, and a source keeps its own.",
  ),
  ...templateArguments,
  replace: z.boolean().default(true).describe('With `false`, an existing file keeps its content.'),
  ...otherArguments,
});

type Args = z.output<typeof schema>;

function textOfVar(value: Value, path: string): string[] {
  if (value instanceof BinaryScalar)
    throw new ArgumentError('contents_pillar', `"${path}" is binary, so it must stand alone.`);
  if (value instanceof Scalar) return [value.text];
  if (isList(value)) return value.flatMap((item) => textOfVar(item, path));
  throw new ArgumentError('contents_pillar', `"${path}" is a map, not text. Use file.serialize for data.`);
}

async function inlineText(args: Args, tree: Preparation): Promise<string> {
  const pieces = [args.contents_pillar ?? []]
    .flat()
    .flatMap((path) => textOfVar(tree.variable(path, 'contents_pillar'), path));
  const given = (args.contents === undefined ? pieces : [args.contents].flat()).join('\n');
  const text = await renderInline(given, args, tree);
  return args.contents_newline && text !== '' && !text.endsWith('\n') ? `${text}\n` : text;
}

async function converted(content: Content, newline: Newline): Promise<Content> {
  const decoded = content.size > LIMITS.hostFileBytes ? undefined : decodeFile(await content.bytes());
  if (decoded) return contentOf(decoded.encode(withNewline(decoded.text, newline)));
  throw new HostError(
    `"newline" is for a source that is text, of at most ${formatBytes(LIMITS.hostFileBytes)}.`,
  );
}

async function wantedSource(args: Args, tree: Preparation): Promise<Source | undefined> {
  const { source, newline } = args;
  const given = atMostOne(args, ['source', 'contents', 'contents_pillar']);
  if (source !== undefined) {
    const found = await prepareSource(source, args, tree);
    return newline
      ? { identity: found.identity, open: async (host) => converted(await found.open(host), newline) }
      : found;
  }
  if (given === undefined) return undefined;
  const whole =
    typeof args.contents_pillar === 'string' && tree.variable(args.contents_pillar, 'contents_pillar');
  if (whole instanceof BinaryScalar) {
    const content = contentOf(whole.bytes);
    return { identity: content, open: () => Promise.resolve(content) };
  }
  const text = await inlineText(args, tree);
  return {
    identity: contentOf(text),
    open: (host) =>
      Promise.resolve(
        contentOf(!newline && host.newline === '\n' ? text : withNewline(text, newline ?? host.newline)),
      ),
  };
}

export const fileManaged = defineState({
  name: 'file.managed',
  summary:
    'A file has this content, mode and owner. With neither `source` nor `contents`, it only has to exist.',
  example: '/etc/motd:\n  file.managed:\n    - contents: Welcome to {{host.name}}\n    - mode: 644\n',
  platforms: ['posix', 'windows'],
  effects: 'files',
  schema,
  prepare: async (args, tree) => ({ wanted: await wantedSource(args, tree), ...args }),
  owns: (args) =>
    wholeFileThings(args, args.replace ? { content: args.wanted?.identity, newline: args.newline } : {}),
  check: (args, host) => checkWholeFile(host, args, args.wanted),
});
