import { setTimeout as sleep } from 'node:timers/promises';
import type { RunEvent } from '../../engine/events/events.js';
import type { Output } from '../output.js';
import { plainView } from '../run/plain.js';
import type { RunView } from '../run/view.js';
import { Browser } from './browser.js';
import { deferStderr } from './defer-stderr.js';
import { hasKeyboard, readKeys } from './keyboard.js';
import { FRAME_MS, pacer } from './pace.js';
import { startPainter, type Painter } from './painter.js';
import { Progress } from './progress.js';
import { openScreen, type Screen } from './screen.js';

/** How long an open host or step page stays after the run ends: `unread` at first, and `read` after each key. */
const LINGER_MS = { unread: 4000, read: 30_000 };

/**
 * The interactive view of a run. It redraws on a timer and not for each event, and erases itself when it closes,
 * so that the summary follows on a clean screen.
 */
export class LiveView implements RunView {
  readonly wants = { liveOutput: true, diff: hasKeyboard() };
  private readonly progress = new Progress();
  private readonly browser = new Browser(this.progress);
  private readonly pauseAfter = pacer();
  private readonly screen: Screen;
  private readonly painter: Painter;
  /** The view that takes over if Ink fails, because a display error must not end a run. */
  private readonly plain: RunView;
  private phase: 'new' | 'live' | 'plain' | 'closed' = 'new';
  private suspensions = 0;
  private releaseKeys?: () => void;
  private restoreStderr?: () => void;
  private timer?: NodeJS.Timeout;
  /** Whether a frame is being rendered. `outdated` means that it is, and that another must follow at once. */
  private drawing: 'no' | 'yes' | 'outdated' = 'no';
  private closingAt?: number;

  constructor(
    private readonly output: Output,
    private readonly abandon?: AbortSignal,
  ) {
    this.screen = openScreen(output.stream);
    this.painter = startPainter(output.colour);
    this.plain = plainView(output);
    output.stream.on('resize', this.redraw);
    process.on('exit', this.end);
    abandon?.addEventListener('abort', this.end);
  }

  readonly onEvent = (event: RunEvent): void => {
    if (this.phase === 'plain') this.plain.onEvent(event);
    this.progress.update(event);
    if (event.type === 'run-started' && this.phase === 'new') {
      this.phase = 'live';
      this.appear();
    } else if (event.type === 'run-stopping') this.redraw();
  };

  async suspend<T>(work: () => Promise<T>): Promise<T> {
    this.suspensions += 1;
    this.disappear();
    try {
      return await work();
    } finally {
      this.suspensions -= 1;
      this.appear();
    }
  }

  async close(): Promise<void> {
    const { ms, stopping } = this.progress;
    if (ms !== undefined && !stopping) this.closingAt = performance.now() + LINGER_MS.unread;
    const isRead = (): boolean => this.isShown && this.browser.isReading;
    while (isRead() && performance.now() < (this.closingAt ?? 0)) await sleep(FRAME_MS / 2);
    this.end();
  }

  private get isShown(): boolean {
    return this.phase === 'live' && this.suspensions === 0;
  }

  private appear(): void {
    if (!this.isShown) return;
    this.restoreStderr = deferStderr();
    if (hasKeyboard()) this.releaseKeys = readKeys(this.press);
    this.redraw();
  }

  private disappear(): void {
    clearTimeout(this.timer);
    this.releaseKeys?.();
    this.screen.clear();
    this.restoreStderr?.();
    this.releaseKeys = this.restoreStderr = undefined;
  }

  private readonly end = (): void => {
    this.phase = 'closed';
    this.disappear();
    this.painter.close();
    this.output.stream.off('resize', this.redraw);
    process.off('exit', this.end);
    this.abandon?.removeEventListener('abort', this.end);
  };

  private readonly press = (key: string): void => {
    const isOver = this.closingAt !== undefined;
    if (key === 'ctrl-c' || (key === 'q' && !this.browser.typing)) {
      // In raw mode the terminal does not turn Ctrl-C into SIGINT, so emit it here.
      if (isOver) this.end();
      else process.emit('SIGINT', 'SIGINT');
    } else if (key === 'ctrl-z') {
      void this.suspend(() => sleep(FRAME_MS, process.kill(0, 'SIGTSTP')));
    } else {
      if (isOver) this.closingAt = performance.now() + LINGER_MS.read;
      this.browser.press(key, this.screen.size());
      this.redraw();
    }
  };

  private readonly redraw = (): void => {
    if (!this.isShown) return;
    clearTimeout(this.timer);
    if (this.drawing !== 'no') this.drawing = 'outdated';
    else this.draw().catch(this.fallBackToPlain);
  };

  private async draw(): Promise<void> {
    this.drawing = 'yes';
    this.progress.frame += 1;
    const started = performance.now();
    const size = this.screen.size();
    const closingInMs = this.closingAt && Math.max(0, this.closingAt - started);
    const picture = this.browser.picture(size, { keys: this.releaseKeys !== undefined, closingInMs });
    const ownMs = performance.now() - started;
    const { text, ms } = await this.painter.draw(picture);
    const pause = this.pauseAfter(ownMs + ms);
    const wait = (this.drawing as string) === 'outdated' ? 0 : pause;
    this.drawing = 'no';
    if (!this.isShown) return;
    const { columns, rows } = this.screen.size();
    if (columns === size.columns && rows === size.rows) this.screen.show(text, picture.height !== undefined);
    this.timer = setTimeout(this.redraw, wait);
  }

  private readonly fallBackToPlain = (error: unknown): void => {
    if (this.phase !== 'live') return;
    this.end();
    this.phase = 'plain';
    this.output.print([[`The live view failed, and the run goes on without it: ${String(error)}`]]);
  };
}
