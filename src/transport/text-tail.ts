import { StringDecoder } from 'node:string_decoder';

/** The end of a stream of UTF-8 text, such as a program's stderr. */
export interface TextTail {
  readonly text: string;
  /** Adds a chunk, which may end in the middle of a character. */
  readonly append: (chunk: Buffer) => void;
}

/** Keeps the last `length` characters of the chunks that it is given. */
export function textTail(length: number): TextTail {
  const decoder = new StringDecoder();
  const tail = {
    text: '',
    append(chunk: Buffer): void {
      // The cut may fall inside a surrogate pair, whose second half is no character by itself.
      tail.text = (tail.text + decoder.write(chunk)).slice(-length).replace(/^[\udc00-\udfff]/, '');
    },
  };
  return tail;
}
