import type { Host } from '../../../platform/api/host.js';
import { prepareSource, type Source } from '../../files/source/index.js';
import type { Preparation } from '../../api/state.js';
import { requirementsIn, type Requirement } from './requirement.js';

export interface RequirementsFile {
  readonly reference: string;
  readonly source: Source;
}

export const prepareFile = async (
  reference: string | undefined,
  tree: Preparation,
): Promise<RequirementsFile | undefined> =>
  reference === undefined
    ? undefined
    : {
        reference,
        source: await prepareSource(reference, { argument: 'requirements', skip_verify: true }, tree),
      };

export interface Listed {
  readonly stdin?: string;
  readonly requirements: readonly Requirement[];
  /** The options that make pip read the file. */
  readonly options: readonly string[];
}

/**
 * Reads a requirements file. pip gets a file of the host by its path, so that it can include others, and any other
 * file on stdin.
 */
export async function readFile(file: RequirementsFile | undefined, host: Host): Promise<Listed> {
  if (!file) return { requirements: [], options: [] };
  const isOnHost = host.paths.isAbsolute(file.reference);
  const content = await file.source.open(host);
  const text = Buffer.from(
    (isOnHost ? await host.read(file.reference) : await content.bytes()) ?? [],
  ).toString();
  return {
    requirements: requirementsIn(text),
    options: ['--requirement', isOnHost ? file.reference : '/dev/stdin'],
    ...(!isOnHost && { stdin: text }),
  };
}
