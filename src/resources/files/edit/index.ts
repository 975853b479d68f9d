import { Scalar } from '../../../input/value.js';
import { contentOf, sha256Of } from '../../../platform/api/content.js';
import type { Newline } from '../../../platform/api/files.js';
import type { Host } from '../../../platform/api/host.js';
import { HostError } from '../../../platform/api/probe.js';
import { cannot, right, type Right, type Verdict } from '../../api/verdict.js';
import { resolveAttributes } from '../write/attributes.js';
import { keepContent, refuseOtherType, rewrite, type DesiredFile } from '../write/write.js';
import { editBytes, type Edit } from './bytes.js';

export type { Edit } from './bytes.js';
export { linesOf, spliced } from './lines.js';

export interface EditOptions extends DesiredFile {
  /** What to do if the file is missing. `create` edits empty text. The default is `fail`. */
  readonly ifMissing?: 'fail' | 'ignore' | 'create';
  /** The line end for a file that has none yet. The default is the platform's. */
  readonly newline?: Newline;
  /** A guard or requisite decides when the step runs, so the edit need not be idempotent. */
  readonly guarded?: boolean;
}

/**
 * Implements `check` for a step that edits a text file. The write carries the hash of the bytes that were
 * read, so the step starts over if someone else changes the file in between.
 */
export async function editFile(host: Host, options: EditOptions, edit: Edit): Promise<Verdict> {
  const { name, ifMissing = 'fail', newline = host.newline } = options;
  const [found, attributes, early] = await Promise.all([
    host.hash(name),
    resolveAttributes(host, options),
    // Reading now saves a round trip. If it fails, the checks below may have a better message.
    host.read(name).catch(() => null),
  ]);
  refuseOtherType(found);
  if (!found.entry && ifMissing === 'ignore') return right('the file does not exist');
  if (!found.entry && ifMissing === 'fail')
    return cannot(`${name} does not exist. Create it in an earlier step.`);

  const apply = (bytes: Uint8Array): Promise<Uint8Array | Right> =>
    editBytes(bytes, edit, newline).catch((error: unknown) => {
      throw error instanceof HostError ? new HostError(`Cannot edit ${name}: ${error.message}`) : error;
    });
  const before = early ?? (await host.read(name));
  const after = await apply(before ?? Buffer.of());
  if ('kind' in after || Buffer.compare(after, before ?? Buffer.of()) === 0) {
    return keepContent(
      host,
      found,
      options,
      attributes,
      'kind' in after ? after.because : 'it is already so',
    );
  }
  // Apply the edit to its own result, to refuse one that would change the file on every run.
  const again = options.guarded ? after : await apply(after);
  if (!('kind' in again) && Buffer.compare(again, after) !== 0) {
    return cannot(
      `This edit would change ${name} again on the next run, so it was not made. ` +
        'Make it leave its own result alone, or guard the step with "unless" or "onlyif".',
    );
  }
  return rewrite(host, found, contentOf(after), options, attributes, {
    basedOn: before && sha256Of(before),
    skipSecondCheck: options.guarded,
    written: textsIn(options).join('\n'),
  });
}

/** The texts and keys of a step's arguments, at any depth. */
function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  if (value instanceof Scalar) return [value.text];
  if (Array.isArray(value)) return value.flatMap(textsIn);
  if (value instanceof Map) return textsIn([...value]);
  const isRecord = typeof value === 'object' && value !== null && value.constructor === Object;
  return isRecord ? textsIn(Object.entries(value)) : [];
}
