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
  /** What a missing file means. One that is created is edited from empty text. A failure by default. */
  readonly ifMissing?: 'fail' | 'ignore' | 'create';
  /** For a file that has no line end yet. The platform's by default. */
  readonly newline?: Newline;
  /** A guard decides when the step runs, so the edit need not be one that leaves its own result alone. */
  readonly guarded?: boolean;
}

/**
 * The whole `check` of a step that edits a text file. The write names the bytes that it was made from, so the
 * step starts over if someone else changes the file meanwhile.
 */
export async function editFile(host: Host, options: EditOptions, edit: Edit): Promise<Verdict> {
  const { name, ifMissing = 'fail', newline = host.newline } = options;
  const [found, attributes] = await Promise.all([host.hash(name), resolveAttributes(host, options)]);
  refuseOtherType(found);
  if (!found.entry && ifMissing === 'ignore') return right('the file does not exist');
  if (!found.entry && ifMissing === 'fail')
    return cannot(`${name} does not exist. Create it in an earlier step.`);

  const apply = (bytes: Uint8Array): Promise<Uint8Array | Right> =>
    editBytes(bytes, edit, newline).catch((error: unknown) => {
      throw error instanceof HostError ? new HostError(`Cannot edit ${name}: ${error.message}`) : error;
    });
  const before = await host.read(name);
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
  });
}
