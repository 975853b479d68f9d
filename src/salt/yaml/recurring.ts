import type { Origin } from '../../input/problem.js';

export type Locate = (line: number) => Origin;

/** The lines that a parse asked about, counted from its first, and where the user wrote them. */
export type Places = ReadonlyMap<number, Origin>;

/** Equal text may come from other branches of a template, and its mistakes must name those. */
export function arePlacesOf(places: Places, first: number, locate: Locate): boolean {
  for (const [line, { file, line: written }] of places) {
    const at = locate(first + line);
    if (at.line !== written || at.file !== file) return false;
  }
  return true;
}

/** A fleet has few shapes, and one whose every host differs must not fill the memory. */
const MAX_FILE_LENGTHS = 16;

/** What the texts of one file were parsed to. `null` is for one that has only been seen, and may never come again. */
export class Recurring<Parsed> {
  #recent = new Map<string, Parsed | null>();
  #older = new Map<string, Parsed | null>();
  #length = 0;

  /** Call it for each rendering. What has not been asked for in the last 16 to 32 times its length goes. */
  makeRoom(fileLength: number): void {
    if (this.#length < MAX_FILE_LENGTHS * fileLength) return;
    this.#older = this.#recent;
    this.#recent = new Map();
    this.#length = 0;
  }

  /** Undefined the first time. */
  see(text: string): Parsed | null | undefined {
    const recent = this.#recent.get(text);
    if (recent !== undefined) return recent;
    const older = this.#older.get(text);
    this.#recent.set(text, older ?? null);
    this.#length += text.length;
    return older;
  }

  keep(text: string, parsed: Parsed): void {
    this.#recent.set(text, parsed);
  }
}
