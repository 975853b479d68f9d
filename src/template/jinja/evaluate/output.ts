import { checkTextLength } from '../../../python/index.js';
import type { TemplateFile } from '../../renderer.js';

export interface Site {
  readonly file: TemplateFile;
  readonly line: number;
  /** True for literal template text, whose following lines map one to one to the template's following lines. */
  readonly literal?: boolean;
}

const [SPACE, DELETE] = [0x20, 0x7f];

/** Rendered text, with the template line that wrote each piece. Line numbers are computed only on demand. */
export class Output {
  text = '';
  private readonly starts: number[] = [];
  private readonly sites: Site[] = [];
  /** For a piece that came from a macro, block or included file: the Output of that, keyed by the piece's index. */
  private sources?: Map<number, Output>;
  private lineStarts?: number[];

  write(text: string, site: Site, source?: Output): void {
    if (text === '') return;
    checkTextLength(this.text.length + text.length);
    if (source) (this.sources ??= new Map()).set(this.starts.length, source);
    this.starts.push(this.text.length);
    this.sites.push(site);
    this.text += text;
  }

  /** Writes all of another output, whose pieces keep their sites. */
  append({ text, starts, sites, sources }: Output): void {
    const offset = this.text.length;
    checkTextLength(offset + text.length);
    for (const [piece, source] of sources ?? [])
      (this.sources ??= new Map()).set(this.starts.length + piece, source);
    for (const start of starts) this.starts.push(offset + start);
    for (const site of sites) this.sites.push(site);
    this.text += text;
  }

  /** Returns the site that wrote the first visible character of `line`. Call it only after the last `write`. */
  siteOf(line: number): Site | undefined {
    const lineStarts = this.findLines();
    const index = Math.max(0, Math.min(line, lineStarts.length) - 1);
    const piece = lastAtMost(this.starts, this.firstVisible(index));
    const site = this.sites[piece];
    if (!site) return undefined;
    const linesIn = index - lastAtMost(lineStarts, this.starts[piece] ?? 0);
    if (site.literal) return { file: site.file, line: site.line + linesIn };
    // A filter such as `indent` may have changed the macro's output. Follow the line into it only if it still
    // matches.
    const source = this.sources?.get(piece);
    const original = source?.lineAt(linesIn).trim();
    return original && this.lineAt(index).trim().startsWith(original) ? source?.siteOf(linesIn + 1) : site;
  }

  private firstVisible(index: number): number {
    const { text } = this;
    const start = this.findLines()[index] ?? 0;
    let at = start;
    while (text.charCodeAt(at) === SPACE) at++;
    const code = text.charCodeAt(at);
    return code > SPACE && code < DELETE ? at : start + Math.max(0, this.lineAt(index).search(/\S/));
  }

  private lineAt(index: number): string {
    const starts = this.findLines();
    return this.text.slice(starts[index] ?? this.text.length, starts[index + 1]);
  }

  private findLines(): number[] {
    if (this.lineStarts) return this.lineStarts;
    const starts = [0];
    for (let at = this.text.indexOf('\n'); at >= 0; at = this.text.indexOf('\n', at + 1)) starts.push(at + 1);
    return (this.lineStarts = starts);
  }
}

function lastAtMost(sorted: readonly number[], value: number): number {
  let [low, high] = [0, sorted.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if ((sorted[middle] ?? 0) <= value) low = middle;
    else high = middle - 1;
  }
  return low;
}
