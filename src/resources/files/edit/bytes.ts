import type { Newline } from '../../../platform/api/files.js';
import { HostError } from '../../../platform/api/probe.js';
import type { Right } from '../../api/verdict.js';
import { decodeFile } from './encoding.js';
import { restoreLineEnds, withLf } from './line-ends.js';

/**
 * A pure function of a file's text, which it sees with LF line ends and no byte order mark. It gives the new
 * text, or why there is nothing to do. It throws a HostError if the file is not one that it can edit.
 */
export interface Edit {
  (text: string): string | Right | Promise<string | Right>;
  /** It is about line ends, so it gets them as they are and has the last word on them. */
  readonly seesLineEnds?: boolean;
}

/** From old bytes to new, with the file's encoding, byte order mark and line ends. */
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
