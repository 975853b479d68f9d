import { InputError } from '../../input/problem.js';
import type { MaskedStream, Masker } from '../../secrets/index.js';
import type { Emit, RunEvent } from './events.js';
import { withoutOldSecrets } from './old-values.js';

/** Fields that are never masked. They hold tssh's own words or a host's name, and a secret "ok" must not hide a status. */
const NEVER_MASKED = new Set(['type', 'status', 'code', 'job', 'function', 'host', 'stream', 'kind']);
/** Below these fields the keys come from users and hosts, so keys are masked as well as values. */
const FREE_FORM = new Set(['changes', 'args', 'vars', 'facts']);

/** An event or a document without secrets. Only the parts that hold one are copied: a fleet's listing is large. */
export function masked<Data>(secrets: Masker, data: Data): Data {
  const walk = (value: unknown, free: boolean): unknown => {
    if (typeof value === 'string') return secrets.mask(value);
    if (typeof value !== 'object' || value === null) return value;
    if (Array.isArray(value)) {
      const items = value.map((item) => walk(item, free));
      return items.every((item, index) => item === value[index]) ? value : items;
    }
    // An instance of a class is always copied, since its `toJSON` might show more than its entries do.
    let isSame = Object.getPrototypeOf(value) === Object.prototype;
    const entries = Object.keys(value).map((key) => {
      const item = (value as Record<string, unknown>)[key];
      const [shownKey, shown] = [free ? secrets.mask(key) : key, free ? walk(item, true) : field(key, item)];
      isSame &&= shownKey === key && shown === item;
      return [shownKey, shown];
    });
    return isSame ? value : Object.fromEntries(entries);
  };
  const field = (key: string, item: unknown): unknown => {
    if (typeof item === 'string' ? NEVER_MASKED.has(key) : key === 'hosts' && isNames(item)) return item;
    return key === 'hosts' ? byHost(item) : walk(item, FREE_FORM.has(key));
  };
  // The keys of `hosts` are host names, not fields: a host may be called `vars` or `constructor`.
  const byHost = (hosts: unknown): unknown => {
    if (typeof hosts !== 'object' || hosts === null || Array.isArray(hosts)) return walk(hosts, false);
    const entries = Object.entries(hosts).map(([name, host]) => [name, walk(host, false)]);
    return Object.setPrototypeOf(Object.fromEntries(entries), null);
  };
  return secrets.isIdle ? data : (walk(data, false) as Data);
}

const isNames = (value: unknown): boolean =>
  Array.isArray(value) && value.every((item) => typeof item === 'string');

/** Runs `work`, and masks the document that it returns or the error that it throws. */
export async function withMasking<Document>(
  secrets: Masker,
  work: () => Promise<Document>,
): Promise<Document> {
  return masked(secrets, await withMaskedErrors(secrets, work));
}

/** Masks only the errors, for work whose result the run goes on to use. A masked copy would be plain data. */
export async function withMaskedErrors<Result>(
  secrets: Masker,
  work: () => Promise<Result>,
): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof InputError) throw new InputError(error.code, masked(secrets, error.problems));
    if (error instanceof Error && secrets.holdsSecret(error.stack ?? error.message)) {
      error.stack &&= secrets.mask(error.stack);
      error.message = secrets.mask(error.message);
    }
    throw error;
  }
}

export const hasResult = (
  event: RunEvent,
): event is Extract<RunEvent, { type: 'step-finished' | 'step-revised' }> =>
  event.type === 'step-finished' || event.type === 'step-revised';

type Output = Extract<RunEvent, { type: 'step-output' }>;

/** One stream of one running step. */
class MaskedOutput {
  private unfinished = '';

  constructor(
    private readonly first: Output,
    private readonly stream: MaskedStream,
    private readonly emit: Emit,
  ) {}

  push(text: string): void {
    const ready = this.unfinished + this.stream.push(text);
    // If the text ended in a line end, pass on only whole lines: `run --stream` relies on that.
    const end = text.endsWith('\n') ? ready.lastIndexOf('\n') + 1 : ready.length;
    this.unfinished = ready.slice(end);
    this.show(ready.slice(0, end));
  }

  end(): void {
    this.show(this.unfinished + this.stream.end());
  }

  private show(text: string): void {
    if (text !== '') this.emit({ ...this.first, text });
  }
}

/** Passes events on without secrets. Output that could be the start of a secret is delayed until more comes or the step ends. */
export function maskEvents(secrets: Masker, emit: Emit): Emit {
  const running = new Map<string, Map<Output['stream'], MaskedOutput>>();
  return (event) => {
    if (event.type === 'step-output') {
      const outputs = running.get(event.host) ?? new Map<Output['stream'], MaskedOutput>();
      const output = outputs.get(event.stream) ?? new MaskedOutput(event, secrets.stream(), emit);
      running.set(event.host, outputs.set(event.stream, output));
      output.push(event.text);
      return;
    }
    if (event.type === 'step-finished' || event.type === 'host-finished') {
      for (const output of running.get(event.host)?.values() ?? []) output.end();
      running.delete(event.host);
    }
    const safe =
      hasResult(event) && !secrets.isIdle
        ? { ...event, step: withoutOldSecrets(secrets, event.step) }
        : event;
    emit(masked(secrets, safe));
  };
}
