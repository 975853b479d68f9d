import type { Content, Item, Page } from './pages/page.js';
import type { Size } from './picture.js';

/** A page's content, with the part of it that is on the screen. */
export interface VisiblePage extends Content {
  /** The items that pass the search and the filter. */
  readonly matching: readonly Item[];
  /** The index in `matching` of the first visible item. `rows` is how many items fit. */
  readonly top: number;
  readonly rows: number;
  /** The selected item's index in `matching`. A page of plain lines has no cursor. */
  readonly cursor?: number;
  /** True while the user has scrolled up in output that is still growing. */
  readonly paused: boolean;
}

/** An open page, with the user's scroll position, cursor and filters. */
export class Viewport {
  query = '';
  failuresOnly = false;
  /** The key of the item that the cursor was moved to. */
  private chosen?: string;
  private top = 0;
  private following = false;
  /** A snapshot of growing output, shown while the user has scrolled up, so that the text does not move. */
  private frozen?: readonly Item[];

  constructor(readonly page: Page) {}

  layOut({ columns, rows: room }: Size): VisiblePage {
    const content = this.page.content({ columns, rows: room, browsed: this.chosen !== undefined });
    const intro = content.intro?.slice(0, content.items.length > 0 ? Math.floor(room / 2) : room) ?? [];
    const rows = Math.max(0, room - intro.length);
    const matching = this.filter(this.frozen ?? content.items);
    const visible = { ...content, intro, matching, rows, paused: this.frozen !== undefined };
    const lastTop = Math.max(0, matching.length - rows);
    if (this.page.of === 'line') {
      if (content.growing && !this.frozen) this.following = true;
      this.top = this.following ? lastTop : Math.min(this.top, lastTop);
      return { ...visible, top: this.top };
    }
    const wanted = this.chosen ?? content.focus;
    const cursor = Math.max(
      0,
      matching.findIndex(({ key }) => key === wanted),
    );
    this.top = Math.max(0, Math.min(Math.max(this.top, cursor - rows + 1), cursor, lastTop));
    return { ...visible, top: this.top, cursor };
  }

  move(by: number, { items, matching, top, rows, cursor, growing }: VisiblePage): void {
    const within = (wanted: number, last: number): number => Math.max(0, Math.min(wanted, last));
    if (cursor !== undefined) {
      this.chosen = matching[within(cursor + by, matching.length - 1)]?.key;
      return;
    }
    const lastTop = Math.max(0, matching.length - rows);
    this.top = within(top + by, lastTop);
    this.following = this.top === lastTop;
    if (this.following) this.frozen = undefined;
    else if (growing) this.frozen ??= items;
  }

  /** Clears the search, or else the failures filter. Returns false if neither was set. */
  clearFilter(): boolean {
    if (this.query !== '') this.query = '';
    else if (this.failuresOnly) this.failuresOnly = false;
    else return false;
    return true;
  }

  /** Forgets the user's selection, so that the page chooses the order and the cursor's place again. */
  resetCursor(): void {
    this.chosen = undefined;
  }

  private filter(items: readonly Item[]): readonly Item[] {
    const query = this.query.toLowerCase();
    const failed = this.failuresOnly ? items.filter((item) => item.failed) : items;
    return query === '' ? failed : failed.filter((item) => item.text().toLowerCase().includes(query));
  }
}
