import type { Newline } from '../../../platform/api/files.js';
import { HostError } from '../../../platform/api/probe.js';
import type { Right } from '../../api/verdict.js';
import { decodeFile } from './encoding.js';
import { restoreLineEnds, withLf } from './line-ends.js';

/**
 * A pure function from a file's text to its new text, or to the reason why nothing needs to change. The text
 * has LF line ends and no byte order mark. It throws a HostError if it cannot edit the file.
 */
export interface Edit {
  (text: string): string | Right | Promise<string | Right>;
  /** The edit changes line ends itself, so it gets the original ones and its result is not converted back. */
  readonly seesLineEnds?: boolean;
}

/** Applies `edit` to a file's bytes, and preserves the file's encoding, byte order mark and line ends. */
export async function editBytes(
  bytes: Uint8Array,
  edit: Edit,
  newline: Newline,
): Promise<Uint8Array | Right> {
  const decoded = decodeFile(bytes);
  if (!decoded) throw new HostError('it is binary, or UTF-16 without a byte order mark.');
  const { text, encode } = decoded;
  const seen = edit.seesLineEnds ? text : withLf(text);
  const edited = await edit(seen);
  if (typeof edited !== 'string') return edited;
  if (edited === seen) return bytes;
  return encode(edit.seesLineEnds ? edited : restoreLineEnds(edited, text, newline));
}
