import { z } from 'zod';
import type { Host } from '../../../platform/api/host.js';
import { HostError } from '../../../platform/api/probe.js';
import { formatBytes, LIMITS } from '../../../input/limits.js';
import { plainText } from '../../api/arguments.js';
import type { Preparation } from '../../api/state.js';
import { prepareSource, sourceArguments, type Source } from '../source/index.js';
import { renderInline, templateArguments } from '../source/template.js';
import { decodeFile } from './encoding.js';
import { linesIn } from './lines.js';

/** The arguments by which `file.append`, `file.prepend` and `file.blockreplace` take text from sources. */
export const addedTextArguments = {
  ...sourceArguments,
  sources: z.array(plainText.min(1)).optional().describe('Several sources, all of which are used.'),
  source_hashes: z.array(z.string()).optional().describe('A `source_hash` for each of those.'),
  ...templateArguments,
};

type Args = z.output<z.ZodObject<typeof addedTextArguments>>;

async function textOf(source: Source, host: Host): Promise<string> {
  const content = await source.open(host);
  const decoded = content.size > LIMITS.hostFileBytes ? undefined : decodeFile(await content.bytes());
  if (decoded) return decoded.text;
  throw new HostError(`The source must be text, of at most ${formatBytes(LIMITS.hostFileBytes)}.`);
}

/**
 * Prepares the text that a step adds. The returned function gives each piece as a list of lines: first the
 * `given` texts, then the content of each source.
 */
export async function prepareAddedText(
  given: readonly string[],
  args: Args,
  tree: Preparation,
): Promise<(host: Host) => Promise<string[][]>> {
  const inline = await Promise.all(given.map((text) => renderInline(text, args, tree)));
  const sources = await Promise.all([
    ...(args.source === undefined ? [] : [prepareSource(args.source, args, tree)]),
    ...(args.sources ?? []).map((source, index) =>
      prepareSource(source, { ...args, source_hash: args.source_hashes?.[index], argument: 'sources' }, tree),
    ),
  ]);
  return async (host) =>
    [...inline, ...(await Promise.all(sources.map((source) => textOf(source, host))))].map(linesIn);
}
