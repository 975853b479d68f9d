// A pillar's commands run on the controller, and its grains come from the host. Facts hold no shell syntax, but core
// grains keep their brackets, and a plugin's grain may hold anything that the host printed.
import { after, PyDict, PyError, type Awaitable, type PyValue } from '../python/index.js';
import { Grains, inventoryGrains } from './grains/grains.js';
import type { Minion } from './minion.js';

const SYNTAX = /[^\p{L}\p{N}_ ./+@=,:%-]/u;

/** A template may split a grain at its punctuation, and printing a list escapes its quotes and line ends. */
const piecesOf = (text: string): string[] =>
  text
    .trim()
    .split(/[_ ./+@=,:%-]/)
    .flatMap((piece) => [piece, ...piece.split(/[\s'"\\]/)]);

function textsIn(value: PyValue | undefined): string[] {
  if (typeof value === 'string') return [value];
  return (value instanceof PyDict ? value.entries().flat() : Array.isArray(value) ? value : []).flatMap(
    textsIn,
  );
}

/** A host's grains as its pillar sees them. They note the shell syntax in each grain that is read. */
export class PillarGrains extends Grains {
  /** The grain's name for each piece of text that holds syntax, in lower case. */
  private readonly syntax = new Map<string, string>();
  private readonly inner: Grains;
  private readonly trusted: PyDict;

  constructor({ host, grains }: Minion) {
    super({ host });
    this.inner = grains;
    this.trusted = inventoryGrains(host);
  }

  override find(path: readonly string[]): Awaitable<PyValue | undefined> {
    return after(this.inner.find(path), (value) => {
      this.note(path[0] ?? '', value);
      return value;
    });
  }

  override resolve(): Awaitable<PyDict> {
    return after(this.inner.resolve(), (all) => {
      for (const [name, value] of all) if (typeof name === 'string') this.note(name, value);
      return all;
    });
  }

  /** Throws if a shell would read syntax that the host sent. */
  checkShellText(command: string): void {
    const text = command.toLowerCase();
    const name = [...this.syntax].find(([piece]) => text.includes(piece))?.[1];
    if (name === undefined) return;
    throw new PyError(
      `The grain "${name}" comes from the host and holds shell syntax, and a pillar's command runs on the controller. ` +
        'Give the command as a list of words, or pass the grain in "env" or "stdin".',
    );
  }

  private note(name: string, value: PyValue | undefined): void {
    if (name === 'id' || this.trusted.has(name)) return;
    for (const piece of textsIn(value).flatMap(piecesOf))
      if (SYNTAX.test(piece)) this.syntax.set(piece.toLowerCase(), name);
  }
}
