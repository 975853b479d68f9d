import { STOPPING_NOTICE } from '../run/view.js';
import { dim, toned, type Line } from '../text/line.js';
import type { Row } from './picture.js';
import type { Progress } from './progress.js';
import type { VisiblePage, Viewport } from './viewport.js';

export interface FooterState {
  /** True if the view is reading the keyboard. */
  readonly keys: boolean;
  /** The time until the view closes. It is set only after the run has ended. */
  readonly closingInMs?: number;
}

const HINTS = {
  host: ['Enter steps', '/ search', 'f failures', '? keys', 'q stop'],
  step: ['Enter details', 'Esc back', '/ search', 'f failures', '? keys'],
  line: ['↑↓ scroll', 'Esc back', '/ search', '? keys'],
};

/** The footer: the keys that can be pressed, and which of the page's items are visible. */
export function footerRow(
  viewport: Viewport,
  visible: VisiblePage,
  { keys, closingInMs, typing }: FooterState & { readonly typing: boolean },
  { stopping }: Progress,
): Row {
  const { query, failuresOnly, page } = viewport;
  const aside = position(visible);
  if (typing)
    return {
      line: [toned('cyan', '/'), query, toned('cyan', '▏'), ...hints(['Enter accept', 'Esc cancel'])],
      aside,
    };
  if (stopping) return { line: [toned('yellow', STOPPING_NOTICE)] };
  const states = [
    ...(closingInMs === undefined ? [] : [`Done. Closing in ${Math.ceil(closingInMs / 1000)}s`]),
    ...(query === '' ? [] : [`/${query}`]),
    ...(failuresOnly ? ['failures only'] : []),
    ...(visible.paused ? ['paused'] : []),
  ];
  if (states.length === 0) return { line: keys ? hints(HINTS[page.of]).slice(1) : [], aside };
  const way = visible.paused ? ['End follow', 'Esc back'] : ['Esc show all', '? keys'];
  const offered = closingInMs === undefined ? way : ['↑↓ stay', 'q close now'];
  return { line: [toned('yellow', states.join(' · ')), ...hints(offered)], aside };
}

function hints(offered: readonly string[]): Line {
  return offered.flatMap((hint) => {
    const gap = hint.indexOf(' ');
    return ['  ', hint.slice(0, gap), dim(hint.slice(gap))];
  });
}

function position({ matching, top, rows }: VisiblePage): Line {
  if (matching.length <= rows || rows === 0) return [];
  return [dim(`${top + 1}–${Math.min(top + rows, matching.length)} of ${matching.length}`)];
}
