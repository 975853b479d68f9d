import { z } from 'zod';
import { ArgumentError } from '../../api/state.js';
import { VERSION_CONSTRAINT } from './version.js';

// It begins with a letter or digit, so it is never an option; apt would read a final "-" as "remove".
// The brackets are for what an rpm provides, such as `perl(JSON::XS)`.
const PACKAGE_NAME = /^[A-Za-z\d](?:[\w.+:@~^-]*[\w+])?(?:\([\w.+:-]+\))?$/;
// A manager would take this for a file in its working directory.
const FILE_NAME = /\.(?:deb|rpm)$/;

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
  /** The version to install if none fits, where that is not just any that does. */
  readonly first?: string;
  /** The newest on offer. */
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

/** For the functions that only look at what is installed. */
export function desiredWithoutLatest(written: Written): DesiredPackage[] {
  const desiredPackages = desiredPackagesOf(written);
  if (desiredPackages.some(({ latest }) => latest))
    throw new ArgumentError(written.pkgs ? 'pkgs' : 'version', '"latest" has no meaning here. Leave it out.');
  return desiredPackages;
}

export const describePackage = ({ name, version }: DesiredPackage): string =>
  version === undefined ? name : `${name} ${version}`;
