import type { Line } from '../../text/line.js';
import type { Row } from '../picture.js';

/** One row of a page. `row` and `text` are methods, so that they are computed only when they are needed. */
export interface Item {
  /** Identifies the item, so that the cursor stays on it when the page's order changes. */
  readonly key: string;
  readonly failed?: boolean;
  row(): Row;
  /** The text that a search is matched against. */
  text(): string;
  /** Returns the page that Enter opens. */
  open?(): Page;
}

export interface Content {
  readonly title?: Row;
  /** Lines above the items, which do not scroll. */
  readonly intro?: readonly Line[];
  readonly items: readonly Item[];
  /** The key of the item that the cursor is on until the user moves it. */
  readonly focus?: string;
  /** True if the items are output that is still being written. The view then follows its end. */
  readonly growing?: boolean;
}

export interface Page {
  /** The kind of the page's items. Hosts and steps are selected with a cursor, and lines are only scrolled. */
  readonly of: 'host' | 'step' | 'line';
  /**
   * Returns the current content. `browsed` is true once the user has moved the cursor, and the items should then
   * keep their order.
   */
  content(room: { readonly columns: number; readonly rows: number; readonly browsed: boolean }): Content;
}
