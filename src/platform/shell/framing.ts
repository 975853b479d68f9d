import type { ReplyPart } from './reply-reader.js';

/** How one kind of shell is spoken to. Whatever is framed must run wholly or, if it arrives cut short, not at all. */
export interface Framing {
  /** Sent before all else. */
  opening?(mark: string): string;
  /** A script whose reply ends in a part with the word `end`. */
  request(script: string): string;
  /** A script that prints nothing. */
  noReply(script: string): string;
  /** A script after which the shell ends. */
  last(script: string): string;
  /** A piece of an upload. */
  chunk(bytes: Uint8Array): Uint8Array | string;
  /** Undoes what the shell did to a part so that it could travel. */
  decode(part: ReplyPart): ReplyPart;
}
