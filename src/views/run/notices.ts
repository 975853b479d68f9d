import { toned, type Line } from '../text/line.js';
import { GUTTER, linesOf } from '../text/quoted.js';

export const noticeLines = (notice: string): Line[] =>
  linesOf(notice).map((text, i) => [i === 0 ? toned('magenta', 'note: ') : GUTTER, text]);
