import { printableJson } from './printable.js';

/** Smaller pieces are joined, so that an ordinary document is one write. */
const PIECE_LENGTH = 2 ** 16;
const [BEFORE, AFTER] = ['{\n  "hosts": {', '\n  }\n}'];

/** A document's printable JSON and a line end, by hosts: all of a large fleet's may not fit in one string. */
export function* jsonPieces(document: unknown): Generator<string> {
  const hosts: unknown = typeof document === 'object' && document !== null && Reflect.get(document, 'hosts');
  const entries: [string, unknown][] =
    hosts && typeof hosts === 'object' && !Array.isArray(hosts) ? Object.entries(hosts) : [];
  if (entries.length < 2) {
    yield `${printableJson(document)}\n`;
    return;
  }
  const frame = printableJson({ ...(document as object), hosts: {} });
  // Only a key of the top level is indented so, and no text holds a line end.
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
