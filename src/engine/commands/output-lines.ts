import { StringDecoder } from 'node:string_decoder';

/** A longer line is passed on in pieces, so that output with no newline costs bounded memory. */
const LONGEST_LINE = 64 * 1024;

/** Turns the chunks of one stream into texts that are whole lines, each with its newline. */
export class OutputLines {
  private readonly decoder = new StringDecoder();
  private rest = '';
  private isUsed = false;

  constructor(private readonly give: (text: string) => void) {}

  add(bytes: Buffer): void {
    this.isUsed = true;
    const text = this.rest + this.decoder.write(bytes);
    const end = text.lastIndexOf('\n') + 1;
    this.rest = text.slice(end);
    if (end > 0) this.give(text.slice(0, end));
    if (this.rest.length > LONGEST_LINE) this.giveRest();
  }

  /** `kept` is the output in the command's result. It is used if no output came while the command ran. */
  end(kept = ''): void {
    if (!this.isUsed) this.add(Buffer.from(kept));
    this.rest += this.decoder.end();
    this.giveRest();
  }

  private giveRest(): void {
    if (this.rest !== '') this.give(`${this.rest}\n`);
    this.rest = '';
  }
}
