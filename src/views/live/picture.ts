import type { Line } from '../text/line.js';

export interface Size {
  readonly columns: number;
  readonly rows: number;
}

export interface Row {
  readonly line: Line;
  /** Stands at the right edge, where there is room. */
  readonly aside?: Line;
  readonly selected?: boolean;
}

/** What is on the screen at one moment. It is plain data, because Ink draws it on a thread of its own. */
export interface Picture {
  readonly columns: number;
  /** The window's height, if the picture takes the whole window. */
  readonly height?: number;
  readonly header: readonly Row[];
  readonly body: readonly Row[];
  readonly footer: readonly Row[];
}
