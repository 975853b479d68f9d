import type { Line } from '../text/line.js';

export interface Size {
  readonly columns: number;
  readonly rows: number;
}

export interface Row {
  readonly line: Line;
  /** Right-aligned text, which is left out if the row is too narrow. */
  readonly aside?: Line;
  readonly selected?: boolean;
}

/** The content of one frame. It is plain data, because it is sent to the thread in which Ink renders it. */
export interface Picture {
  readonly columns: number;
  /** The window's height, if the picture takes the whole window. */
  readonly height?: number;
  readonly header: readonly Row[];
  readonly body: readonly Row[];
  readonly footer: readonly Row[];
}
