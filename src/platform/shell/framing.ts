import type { ReplyPart } from './reply-reader.js';

/** How scripts are wrapped for one kind of shell. A wrapped script that arrives cut short must not run at all. */
export interface Framing {
  /** The text to send before the first request. */
  opening?(mark: string): string;
  /** Wraps a script so that its reply ends in a part with the word `end`. */
  request(script: string): string;
  /** Wraps a script that prints nothing and gets no reply. */
  noReply(script: string): string;
  /** Wraps the last script, after which the shell ends. */
  last(script: string): string;
  /** Encodes a piece of an upload. */
  chunk(bytes: Uint8Array): Uint8Array | string;
  /** Decodes a part of a reply, if the shell encodes them. */
  decode(part: ReplyPart): ReplyPart;
}
