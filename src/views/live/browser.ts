import { BLANK, dim, toned } from '../text/line.js';
import { footerRow, type FooterState } from './footer.js';
import { headerRows } from './header.js';
import { helpPage } from './pages/help.js';
import { hostsPage } from './pages/hosts.js';
import type { Picture, Row, Size } from './picture.js';
import type { Progress } from './progress.js';
import { Viewport, type VisiblePage } from './viewport.js';

/** The rows that a page's items cannot use: two of header, the page's title, and the footer. */
const FRAME_ROWS = 4;
const CURSOR_COLUMNS = 2;

/** The keys that move the cursor, each with its distance on a page of `rows` rows. */
const MOVES: readonly (readonly [keys: readonly string[], by: (rows: number) => number])[] = [
  [['up', 'k', 'ctrl-p'], () => -1],
  [['down', 'j', 'ctrl-n'], () => 1],
  [['pageup', 'b', 'ctrl-u'], (rows) => -rows],
  [['pagedown', ' ', 'ctrl-d'], (rows) => rows],
  [['home', 'g'], () => -Infinity],
  [['end', 'G'], () => Infinity],
];

/**
 * The live view's navigation: keys open and close pages, and `picture` lays out the current one. It does no
 * terminal I/O.
 */
export class Browser {
  private readonly hosts: Viewport;
  /** The pages opened on top of the host list. The last one is shown. */
  private readonly opened: Viewport[] = [];
  /** True while the user types a search. */
  typing = false;

  constructor(private readonly progress: Progress) {
    this.hosts = new Viewport(hostsPage(progress));
  }

  /** True if a host's or a step's page is open. */
  get isReading(): boolean {
    return this.opened.some(({ page }) => page !== helpPage);
  }

  private get current(): Viewport {
    return this.opened.at(-1) ?? this.hosts;
  }

  press(key: string, size: Size): void {
    if (this.typing && this.type(key)) return;
    const { current } = this;
    const visible = this.layOut(size);
    const move = MOVES.find(([keys]) => keys.includes(key));
    if (move) current.move(move[1](visible.rows), visible);
    else if (key === '?' && current.page !== helpPage) this.opened.push(new Viewport(helpPage));
    else if (['escape', 'left', 'h', 'backspace', '?'].includes(key)) this.back();
    else if (['return', 'enter', 'right', 'l'].includes(key)) this.open(visible);
    else if (key === 'f' && current.page.of !== 'line') current.failuresOnly = !current.failuresOnly;
    else if (key === '/') {
      current.query = '';
      this.typing = true;
    }
  }

  picture(size: Size, state: FooterState): Picture {
    const visible = this.layOut(size);
    const header = [...headerRows(this.progress, size.columns), visible.title ?? { line: BLANK }];
    const body = [...(visible.intro ?? []).map((line) => ({ line })), ...this.itemRows(visible, state.keys)];
    const footer = [footerRow(this.current, visible, { ...state, typing: this.typing }, this.progress)];
    // A short host list is drawn inline, below the shell's prompt. Anything longer takes the whole window.
    const isSmall = this.opened.length === 0 && this.progress.hosts.size + FRAME_ROWS < size.rows / 2;
    // Leave the last column empty: the "erase rest of line" code after a full line would erase its last character.
    const columns = Math.max(1, size.columns - 1);
    if (isSmall) return { columns, header, body: [...body, { line: BLANK }], footer };
    if (size.rows <= FRAME_ROWS)
      return {
        columns,
        height: size.rows,
        header: header.slice(0, Math.min(2, size.rows)),
        body: [],
        footer: size.rows > 2 ? footer : [],
      };
    return { columns, height: size.rows, header, body, footer };
  }

  private layOut({ columns, rows }: Size): VisiblePage {
    const margin = this.current.page.of === 'line' ? 1 : 1 + CURSOR_COLUMNS;
    return this.current.layOut({
      columns: Math.max(1, columns - margin),
      rows: Math.max(0, rows - FRAME_ROWS),
    });
  }

  private itemRows({ matching, top, rows, cursor }: VisiblePage, keys: boolean): Row[] {
    const { query, failuresOnly } = this.current;
    if (matching.length === 0 && rows > 0 && (query !== '' || failuresOnly)) {
      return [{ line: [dim(query === '' ? '  Nothing has failed.' : '  Nothing matches.')] }];
    }
    return matching.slice(top, top + rows).map((item, i) => {
      const row = item.row();
      if (cursor === undefined || !keys) return row;
      const selected = top + i === cursor;
      return { ...row, selected, line: [toned('cyan', selected ? '❯ ' : '  '), ...row.line] };
    });
  }

  /** Edits the search with `key`. Returns false for up and down, which still move the cursor. */
  private type(key: string): boolean {
    const { current } = this;
    const characters = Array.from(current.query);
    if (key === 'backspace' && characters.length > 0) current.query = characters.slice(0, -1).join('');
    else if (key === 'ctrl-u') current.query = '';
    else if (key === 'return' || key === 'enter') this.typing = false;
    else if (key === 'escape' || key === 'backspace') [current.query, this.typing] = ['', false];
    else if (Array.from(key).length === 1) current.query += key;
    else return key !== 'up' && key !== 'down';
    return true;
  }

  private open(visible: VisiblePage): void {
    const page = visible.matching[visible.cursor ?? 0]?.open?.();
    if (!page) return;
    this.current.move(0, visible);
    this.opened.push(new Viewport(page));
  }

  /** Goes back one level: clears a filter, or else closes the page, or else resets the host list's cursor. */
  private back(): void {
    if (!this.current.clearFilter() && !this.opened.pop()) this.hosts.resetCursor();
  }
}
