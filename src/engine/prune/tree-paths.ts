import { groupBy } from '../../input/group-by.js';
import type { Host } from '../../platform/api/host.js';
import { pathsHolding, type Thing } from '../../resources/api/things.js';
import { ifPossible } from './removals.js';

/**
 * Tells whether a plan manages a file under a name that the record does not know: through a symlink, or as the file
 * that holds another thing, such as a key.
 */
export class TreePaths {
  private readonly written = new Map<string, Promise<Map<string, string[]>>>();
  private readonly wholeFiles: readonly Thing[];

  constructor(private readonly things: readonly Thing[]) {
    this.wholeFiles = things.filter(({ kind, wants }) => kind === 'path' && wants?.['content'] !== undefined);
  }

  /** `path` is located. Without `inAnyWay`, only a file whose whole content the plan gives counts. */
  async has(path: string, host: Host, inAnyWay: boolean): Promise<boolean> {
    const { paths, foldPath } = host;
    const directory = inAnyWay ? paths.dirname(path) : '';
    const byName = this.written.get(directory) ?? this.byName(host, directory);
    this.written.set(directory, byName);
    const namesakes = (await byName).get(foldPath(paths.basename(path))) ?? [];
    const located = await Promise.all(
      namesakes.flatMap((name) =>
        [false, true].map((follow) => ifPossible(() => host.locate(name, { follow }))),
      ),
    );
    return located.some((each) => each && foldPath(each.path) === foldPath(path));
  }

  private async byName(host: Host, directory: string): Promise<Map<string, string[]>> {
    const things = directory === '' ? this.wholeFiles : this.things;
    const held = await Promise.all(
      things
        .filter(({ paths }) => paths && directory !== '')
        .map(async (thing) => (await ifPossible(() => pathsHolding([thing], host, directory))) ?? []),
    );
    const keys = things.filter(({ kind }) => kind === 'path').map(({ key }) => key);
    const names = [...keys, ...held.flat()].map((name) => ({ name, as: name }));
    // A step that writes to a symlink manages the link's target, whose name may be another.
    const targets = await Promise.all(
      this.wholeFiles.map(async ({ key: name }) => {
        const located = await ifPossible(() => host.locate(name, { follow: true }));
        return { name, as: located?.path ?? name };
      }),
    );
    const groups = groupBy([...names, ...targets], ({ as }) => host.foldPath(host.paths.basename(as)));
    return new Map([...groups].map(([base, group]) => [base, [...new Set(group.map(({ name }) => name))]]));
  }
}
