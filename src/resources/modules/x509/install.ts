// What the functions for keys and certificates share: their file's arguments, and how a new file is put in place.
import { z } from 'zod';
import type { Content } from '../../../platform/api/content.js';
import type { Located } from '../../../platform/api/files.js';
import type { Host } from '../../../platform/api/host.js';
import type { Attributes, RunCommand } from '../../../platform/api/operation.js';
import { absolutePath, plainText } from '../../api/arguments.js';
import { change, failed, failureOf, succeeded } from '../../api/verdict.js';
import type { Change, Outcome, Verdict } from '../../api/verdict.js';
import { resolveAttributes } from '../../files/write/attributes.js';
import { parentOperations } from '../../files/write/parents.js';
import { wholeFileArguments } from '../../files/write/whole-file.js';
import { refuseOtherType, rewrite, type DesiredFile } from '../../files/write/write.js';

const { user, group, makedirs, dir_mode, check_cmd, backup } = wholeFileArguments;

export const fileArguments = { user, group, makedirs, dir_mode, check_cmd, backup };

/** OpenSSL reads a passphrase up to its first line end, and an empty one means none. */
export const passphrase = plainText.regex(/^[^\r\n]*$/, 'must be one line');

export const keyPath = z
  .string()
  .refine((text) => !text.includes('-----BEGIN'), {
    error: 'must be the path of a file on the host, not PEM text',
    abort: true,
  })
  .pipe(absolutePath);

export interface Place {
  readonly found: Located & { readonly sha256: string | null };
  readonly attributes: Attributes;
}

/** Finds the step's file. Throws if it could not be written there, so that nothing is generated or signed in vain. */
export async function placeOf(host: Host, file: DesiredFile): Promise<Place> {
  const [found, attributes] = await Promise.all([host.hash(file.name), resolveAttributes(host, file)]);
  refuseOtherType(found);
  parentOperations(found, file.makedirs ?? false, {});
  return { found, attributes };
}

export type Intent = Pick<Change, 'todo' | 'done' | 'changes'>;

interface Installation {
  readonly file: DesiredFile;
  readonly place: Place;
  readonly intent: Intent;
  /** Removes the content's temporary file. It runs whether or not the write succeeds. */
  readonly cleanUp?: RunCommand;
  /** The step's check, without the reasons that hold in every run, such as `new: true`. */
  readonly verify: (host: Host) => Promise<Verdict>;
}

/** The change that writes the file like any other, so that it has a backup and can be rolled back. It has no diff. */
export async function installation(
  host: Host,
  content: Content,
  { file, place: { found, attributes }, intent, cleanUp, verify }: Installation,
): Promise<Change> {
  const desired = { ...file, show_changes: false };
  const { operations } = await rewrite(host, found, content, desired, attributes, { basedOn: found.sha256 });
  return change({
    ...intent,
    operations: cleanUp ? [...operations, cleanUp] : operations,
    transient: true,
    async after(now, results) {
      const trouble = failureOf(results.slice(0, operations.length));
      if (trouble !== undefined) {
        const outcome = couldNot(intent, trouble);
        if (!cleanUp) return outcome;
        return change({
          ...intent,
          operations: [cleanUp],
          transient: true,
          after: () => Promise.resolve(outcome),
        });
      }
      const verdict = await verify(now);
      const why = verdict.kind === 'change' ? `it would still ${verdict.todo}` : verdict.because;
      const flaw = verdict.kind === 'right' ? failureOf(results) : why;
      return flaw === undefined
        ? succeeded(intent.done, intent.changes)
        : failed(`${intent.done}, but then: ${flaw}`, intent.changes);
    },
  });
}

export const couldNot = ({ todo }: Intent, why: string): Outcome => failed(`Could not ${todo}: ${why}`);
