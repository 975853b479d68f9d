const NEWLINE = 0x0a;
const LONGEST_WORD = 32;

/** One part of a reply: the fields that a script printed, and the word that ended them, usually an exit status. */
export interface ReplyPart {
  readonly word: string;
  readonly fields: readonly Buffer[];
}

/** Cuts a shell's output into parts, however it is split into chunks. */
export class ReplyReader {
  private readonly partEnd: Buffer;
  private readonly fieldEnd: Buffer;
  /**
   * Chunks already searched for the marker. They are joined only at the part's end, so a long part is copied
   * once.
   */
  private settled: Buffer[] = [];
  private tail: Buffer = Buffer.alloc(0);

  constructor(mark: string) {
    this.partEnd = Buffer.from(`${mark}:`);
    this.fieldEnd = Buffer.from(`${mark};`);
  }

  push(chunk: Buffer): ReplyPart[] {
    const parts: ReplyPart[] = [];
    let rest = Buffer.concat([this.tail, chunk]);
    for (;;) {
      const start = rest.indexOf(this.partEnd);
      const end = start < 0 ? -1 : rest.indexOf(NEWLINE, start);
      if (end < 0) break;
      const output = Buffer.concat([...this.settled, rest.subarray(0, start)]);
      parts.push({
        word: rest.toString('latin1', start + this.partEnd.length, end),
        fields: this.split(output),
      });
      this.settled = [];
      rest = rest.subarray(end + 1);
    }
    const safe = Math.max(0, rest.length - this.partEnd.length - LONGEST_WORD);
    if (safe > 0) this.settled.push(rest.subarray(0, safe));
    this.tail = rest.subarray(safe);
    return parts;
  }

  private split(output: Buffer): Buffer[] {
    const fields: Buffer[] = [];
    let from = 0;
    for (let at = output.indexOf(this.fieldEnd); at >= 0; at = output.indexOf(this.fieldEnd, from)) {
      fields.push(output.subarray(from, at));
      from = at + this.fieldEnd.length;
    }
    fields.push(output.subarray(from));
    return fields;
  }
}
