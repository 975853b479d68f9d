import type { Line } from '../../text/line.js';
import type { Row } from '../picture.js';

/** A line of a page. Only those on the screen are worked out. */
export interface Item {
  /** Keeps the cursor on the same thing while the page changes. */
  readonly key: string;
  readonly failed?: boolean;
  row(): Row;
  /** What a search looks in. */
  text(): string;
  open?(): Page;
}

export interface Content {
  readonly title?: Row;
  /** Stands above the items, and does not scroll. */
  readonly intro?: readonly Line[];
  readonly items: readonly Item[];
  /** The key of the item that matters most. The cursor follows it until it is moved. */
  readonly focus?: string;
  /** Text that is still being written, whose end stays in view. */
  readonly growing?: boolean;
}

export interface Page {
  /** What its items are. Lines are scrolled, and the others are chosen from. */
  readonly of: 'host' | 'step' | 'line';
  /** `browsed` once the cursor has been moved, after which the items should keep their places. */
  content(room: { readonly columns: number; readonly rows: number; readonly browsed: boolean }): Content;
}
