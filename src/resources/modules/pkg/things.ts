// The things of the pkg functions. See api/things.ts.
import { absentThing, presentThing, type Thing } from '../../api/things.js';
import type { DesiredPackage } from './desired.js';

/** An exact version without its epoch and revision, which a step may leave out. A range or a pattern gives none. */
const exactVersion = (version = ''): string | undefined =>
  /^=*(?:\d+:)?(\w[\w.+~]*)(?:-[\w.+~-]*)?$/.exec(version)?.[1];

export const installedPackage = ({ name, version }: DesiredPackage, held?: boolean): Thing =>
  presentThing(
    'package',
    name,
    { function: 'pkg.removed', args: { name } },
    { version: exactVersion(version), held },
  );

/** A step that removes one version leaves the package to others. */
export const removedPackages = (packages: readonly DesiredPackage[]): Thing[] =>
  packages.filter(({ version }) => version === undefined).map(({ name }) => absentThing('package', name));

export const heldPackages = (packages: readonly DesiredPackage[], held: boolean | undefined): Thing[] =>
  packages.map(({ name }) => ({ kind: 'package', key: name, wants: { held } }));
