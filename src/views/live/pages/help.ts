import { pad, widest } from '../../text/columns.js';
import { bold, toned } from '../../text/line.js';
import type { Page } from './page.js';
import { lineItems } from './text.js';

export const KEYS: readonly (readonly [keys: string, effect: string])[] = [
  ['↑ ↓ k j', 'Move, or scroll'],
  ['PgUp PgDn b Space', 'Move by a screenful'],
  ['Home End g G', 'Go to the first or last. End follows output again'],
  ['Enter → l', "Open a host's steps, or a step's diff and output"],
  ['Esc ← h', 'Clear the search or filter, or go back'],
  ['/', 'Search: keep what holds the text. Enter accepts it'],
  ['f', 'Show only failures, or all again'],
  ['?', 'List the keys'],
  ['q Ctrl-C', 'Stop after the running steps. Again: leave them running'],
  ['Ctrl-Z', 'Pause tssh and go to the shell. fg goes on'],
];

export const helpPage: Page = {
  of: 'line',
  content() {
    const columns = widest(KEYS.map(([keys]) => keys));
    const lines = KEYS.map(([keys, effect]) => [toned('cyan', pad(keys, columns)), '  ', effect]);
    return { title: { line: [bold('Keys')] }, items: lineItems(lines) };
  },
};
