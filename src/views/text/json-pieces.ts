import { printableJson } from './printable.js';

/** Hosts are collected into pieces of at least this length, so that an ordinary document takes one write. */
const PIECE_LENGTH = 2 ** 16;
/** The text around one host's entry in the JSON of `{ hosts: { NAME: HOST } }`. */
const [BEFORE, AFTER] = ['{\n  "hosts": {', '\n  }\n}'];

/**
 * Yields a document's printable JSON and a final newline. It serialises one host at a time, because a large
 * fleet's JSON may exceed the longest string that V8 allows.
 */
export function* jsonPieces(document: unknown): Generator<string> {
  const hosts: unknown = typeof document === 'object' && document !== null && Reflect.get(document, 'hosts');
  const entries: [string, unknown][] =
    hosts && typeof hosts === 'object' && !Array.isArray(hosts) ? Object.entries(hosts) : [];
  if (entries.length < 2) {
    yield `${printableJson(document)}\n`;
    return;
  }
  const frame = printableJson({ ...(document as object), hosts: {} });
  // This matches only the top-level key: deeper keys are indented more, and JSON strings contain no newline.
  const opening = '\n  "hosts": {';
  const cut = frame.indexOf(opening) + opening.length;
  let piece = frame.slice(0, cut);
  for (const [index, [name, host]] of entries.entries()) {
    piece +=
      (index > 0 ? ',' : '') + printableJson({ hosts: { [name]: host } }).slice(BEFORE.length, -AFTER.length);
    if (piece.length < PIECE_LENGTH) continue;
    yield piece;
    piece = '';
  }
  yield `${piece}\n  ${frame.slice(cut)}\n`;
}
