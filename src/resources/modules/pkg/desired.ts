import { z } from 'zod';
import { ArgumentError } from '../../api/state.js';
import { VERSION_CONSTRAINT } from './version.js';

// A name begins with a letter or digit, so that it cannot be read as an option. It does not end in "-", which apt
// reads as "remove". The parentheses are for what an rpm provides, such as `perl(JSON::XS)`.
const PACKAGE_NAME = /^[A-Za-z\d](?:[\w.+:@~^-]*[\w+])?(?:\([\w.+:-]+\))?$/;
// Such a name is refused, because a package manager would look for that file in its working directory.
const FILE_NAME = /\.(?:deb|rpm|apk)$/;

export const isPackageName = (name: string): boolean => PACKAGE_NAME.test(name) && !FILE_NAME.test(name);

export const versionConstraint = z
  .string()
  .trim()
  .refine(
    (text) => text === '' || VERSION_CONSTRAINT.test(text),
    'must be a version, such as 1.22.1, 1.22* or >=1.22',
  )
  .nullish();

export const packageList = z.array(z.union([z.string(), z.record(z.string(), versionConstraint)]));

export interface DesiredPackage {
  readonly name: string;
  readonly version?: string;
  /** The version to try first if the installed one does not fit. `allow_updates` sets it to the version written. */
  readonly first?: string;
  /** The step wants the newest version in the package lists. */
  readonly latest?: boolean;
  /** A package file on the host that has this version. */
  readonly file?: string;
}

interface Written {
  readonly name: string;
  readonly version?: string | null;
  readonly pkgs?: z.output<typeof packageList>;
}

/** The packages that a step names, in any of the ways to write them. */
export function desiredPackagesOf({ name, version, pkgs }: Written): DesiredPackage[] {
  if (pkgs && version && version !== 'latest') {
    throw new ArgumentError(
      'version',
      'With "pkgs", write each version beside its package: "- nginx: 1.22*".',
    );
  }
  const pairs = (pkgs ?? [{ [name]: version }]).flatMap((item): [string, Written['version']][] =>
    typeof item === 'string' ? [[item, version]] : Object.entries(item),
  );
  return pairs.map(([text, beside]) => parseDesired(text, beside ?? '', pkgs ? 'pkgs' : 'name'));
}

function parseDesired(text: string, beside: string, argument: string): DesiredPackage {
  const [, name = '', attached] = /^([^<>=]*?)(?: *(?:==?|(?=[<>])) *(.*))?$/s.exec(text) ?? [];
  if (!isPackageName(name) || (attached !== undefined && !VERSION_CONSTRAINT.test(attached))) {
    const advice = FILE_NAME.test(name) ? 'Give a file as "sources".' : 'Give "name", or a list as "pkgs".';
    throw new ArgumentError(argument, `"${text}" is not the name of a package. ${advice}`);
  }
  if (attached !== undefined && beside !== '')
    throw new ArgumentError(argument, `"${text}" is given a version twice. Remove one.`);
  const version = attached ?? beside;
  if (version === 'latest') return { name, latest: true };
  return version === '' ? { name } : { name, version };
}

/** Like `desiredPackagesOf`, but refuses `latest`. It is for functions that do not read the package lists. */
export function desiredWithoutLatest(written: Written): DesiredPackage[] {
  const desiredPackages = desiredPackagesOf(written);
  if (desiredPackages.some(({ latest }) => latest))
    throw new ArgumentError(written.pkgs ? 'pkgs' : 'version', '"latest" has no meaning here. Leave it out.');
  return desiredPackages;
}

export const describePackage = ({ name, version }: DesiredPackage): string =>
  version === undefined ? name : `${name} ${version}`;
