import type { Size } from './picture.js';

export interface Screen {
  size(): Size;
  /** With `whole`, on the terminal's alternate screen. Otherwise below what has been printed. */
  show(text: string, whole: boolean): void;
  /** Leaves the terminal as it was before the first `show`. */
  clear(): void;
}

const CURSOR = { hide: '\x1b[?25l', show: '\x1b[?25h', home: '\x1b[H' };
const ERASE = { restOfLine: '\x1b[K', below: '\x1b[J' };
const ALTERNATE = { enter: '\x1b[?1049h', leave: '\x1b[?1049l' };
// Terminals disagree on the width of some characters, and a line that wrapped would shift the picture.
const WRAP = { off: '\x1b[?7l', on: '\x1b[?7h' };
const AT_ONCE = { begin: '\x1b[?2026h', end: '\x1b[?2026l' };
/** Some terminals take "erase below" at the top left for "clear", and save the picture to the scrollback. */
const ERASE_PICTURE = `\r${ERASE.restOfLine}\x1b[C${ERASE.below}\r`;

/** The cursor rests at the picture's top left, which a terminal keeps track of when its window is resized. */
export function openScreen(terminal: NodeJS.WriteStream): Screen {
  let place: 'inline' | 'whole' | undefined;

  const leaving = (): string => {
    if (place === undefined) return '';
    return place === 'whole' ? ALTERNATE.leave : ERASE_PICTURE;
  };

  return {
    // A terminal that was never given a size reports 0.
    size: () => ({ columns: terminal.columns || 80, rows: terminal.rows || 24 }),
    show(text, whole) {
      const wanted = whole ? 'whole' : 'inline';
      const moving = place === wanted ? '' : leaving() + CURSOR.hide + (whole ? ALTERNATE.enter : '');
      place = wanted;
      const lines = text.split('\n');
      const start = whole ? CURSOR.home : '\r';
      const back = lines.length > 1 ? `\r\x1b[${lines.length - 1}A` : '\r';
      const picture = lines.join(`${ERASE.restOfLine}\r\n`) + ERASE.below;
      terminal.write(AT_ONCE.begin + moving + WRAP.off + start + picture + back + WRAP.on + AT_ONCE.end);
    },
    clear() {
      if (place !== undefined) terminal.write(leaving() + CURSOR.show);
      place = undefined;
    },
  };
}
