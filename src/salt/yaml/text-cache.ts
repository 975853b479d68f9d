import type { Origin } from '../../input/problem.js';

export type Locate = (line: number) => Origin;

/** Maps the lines of a parsed text, relative to its first line, to the template lines that produced them. */
export type LineOrigins = ReadonlyMap<number, Origin>;

/**
 * Whether a text that starts at line `first` has the same origins as the cached one. Equal text can come from
 * another branch of the template, and errors must then name that branch's lines.
 */
export function hasSameOrigins(origins: LineOrigins, first: number, locate: Locate): boolean {
  for (const [line, { file, line: written }] of origins) {
    const at = locate(first + line);
    if (at.line !== written || at.file !== file) return false;
  }
  return true;
}

/** The cache's size, in multiples of the file's length. It bounds the memory if every host renders other text. */
const MAX_FILE_LENGTHS = 16;

/**
 * Caches what the rendered texts of one file parse to. A text is first only marked as seen (`null`), and its parse
 * is stored when it comes again, because many texts belong to just one host.
 */
export class TextCache<Parsed> {
  #recent = new Map<string, Parsed | null>();
  #older = new Map<string, Parsed | null>();
  #length = 0;

  /**
   * Call it once for each rendering. It drops the texts that were not looked up within the last 16 to 32 file
   * lengths of text.
   */
  makeRoom(fileLength: number): void {
    if (this.#length < MAX_FILE_LENGTHS * fileLength) return;
    this.#older = this.#recent;
    this.#recent = new Map();
    this.#length = 0;
  }

  /**
   * Marks `text` as seen. Returns undefined the first time, and after that the stored parse, or null if there is
   * none.
   */
  see(text: string): Parsed | null | undefined {
    const recent = this.#recent.get(text);
    if (recent !== undefined) return recent;
    const older = this.#older.get(text);
    this.#recent.set(text, older ?? null);
    this.#length += text.length;
    return older;
  }

  set(text: string, parsed: Parsed): void {
    this.#recent.set(text, parsed);
  }
}
