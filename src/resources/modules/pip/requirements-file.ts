import { z } from 'zod';
import { listOf, plainText } from '../../api/arguments.js';
import type { Host } from '../../../platform/api/host.js';
import { prepareSource, type Source } from '../../files/source/index.js';
import type { Preparation } from '../../api/state.js';
import { requirementsIn, type Requirement } from './requirement.js';

const STDIN = '/dev/stdin';

export interface RequirementsFile {
  readonly reference: string;
  readonly source: Source;
}

export const requirementsArgument = z
  .union([plainText.min(1), z.array(plainText.min(1)).min(1)])
  .optional()
  .describe('A file of them instead, or a list of files: of the state tree, or on the host.');

export const prepareFiles = (
  references: string | readonly string[] | undefined,
  tree: Preparation,
): Promise<RequirementsFile[]> =>
  Promise.all(
    listOf(references).map(async (reference) => ({
      reference,
      source: await prepareSource(reference, { argument: 'requirements', skip_verify: true }, tree),
    })),
  );

export interface Listed {
  readonly stdin?: string;
  readonly requirements: readonly Requirement[];
  /** The options that make pip read the file. */
  readonly options: readonly string[];
}

/**
 * Reads requirements files. pip gets a file of the host by its path, so that it can include others, and all other
 * files on stdin.
 */
export async function readFiles(files: readonly RequirementsFile[], host: Host): Promise<Listed> {
  const read = await Promise.all(
    files.map(async ({ reference, source }) => {
      const isOnHost = host.paths.isAbsolute(reference);
      const content = await source.open(host);
      const bytes = isOnHost ? await host.read(reference) : await content.bytes();
      return { path: isOnHost ? reference : STDIN, text: Buffer.from(bytes ?? []).toString() };
    }),
  );
  const sent = read.filter(({ path }) => path === STDIN).map(({ text }) => text);
  return {
    requirements: read.flatMap(({ text }) => requirementsIn(text)),
    options: [...new Set(read.map(({ path }) => path))].flatMap((path) => ['--requirement', path]),
    ...(sent.length > 0 && { stdin: sent.join('\n') }),
  };
}
