import type { Size } from './picture.js';

export interface Screen {
  size(): Size;
  /**
   * Draws a frame: on the terminal's alternate screen if `whole` is set, and otherwise below the earlier output.
   */
  show(text: string, whole: boolean): void;
  /** Erases the frame, and restores the terminal to how it was before the first `show`. */
  clear(): void;
}

const CURSOR = { hide: '\x1b[?25l', show: '\x1b[?25h', home: '\x1b[H' };
const ERASE = { restOfLine: '\x1b[K', below: '\x1b[J' };
const ALTERNATE = { enter: '\x1b[?1049h', leave: '\x1b[?1049l' };
// Line wrapping is off while drawing. Terminals disagree on the width of some characters, and a wrapped line would
// shift the rest of the frame.
const WRAP = { off: '\x1b[?7l', on: '\x1b[?7h' };
// Synchronised output: the terminal shows the whole frame at once, without flicker.
const AT_ONCE = { begin: '\x1b[?2026h', end: '\x1b[?2026l' };
/**
 * Erases the first line, and then the rest from one column to the right. Some terminals treat "erase below" in the
 * top left corner as "clear screen", and would save the frame to the scrollback.
 */
const ERASE_PICTURE = `\r${ERASE.restOfLine}\x1b[C${ERASE.below}\r`;

/**
 * Draws frames on a terminal. Between frames the cursor is left at the frame's top left, because the terminal
 * keeps the cursor on that spot when its window is resized.
 */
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
