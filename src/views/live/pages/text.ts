import { spanOf, type Line } from '../../text/line.js';
import type { Item } from './page.js';

export const textOf = (line: Line): string => line.map((part) => spanOf(part).text).join('');

export const lineItems = (lines: readonly Line[]): Item[] =>
  lines.map((line, i) => ({ key: String(i), row: () => ({ line }), text: () => textOf(line) }));
