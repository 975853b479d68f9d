import { z } from 'zod';
import { ArgumentError } from '../state.js';
import { VERSION_WISH } from './version.js';

// It begins with a letter or digit, so it is never an option; apt would read a final "-" as "remove".
const PACKAGE_NAME = /^[A-Za-z\d](?:[\w.+:-]*[\w+])?$/;

export const versionWish = z
  .string()
  .regex(VERSION_WISH, 'must be a version, such as 1.22.1, 1.22* or >=1.22');

export const packageList = z.array(z.union([z.string(), z.record(z.string(), versionWish.optional())]));

export interface Wish {
  readonly name: string;
  readonly version?: string;
}

interface Written {
  readonly name: string;
  readonly version?: string;
  readonly pkgs?: z.output<typeof packageList>;
}

/** The packages that a step names, in any of the ways to write them. */
export function wishesOf({ name, version, pkgs }: Written): Wish[] {
  if (pkgs && version !== undefined) {
    throw new ArgumentError(
      'version',
      'With "pkgs", write each version beside its package: "- nginx: 1.22*".',
    );
  }
  const pairs = (pkgs ?? [{ [name]: version }]).flatMap((item): [string, string | undefined][] =>
    typeof item === 'string' ? [[item, undefined]] : Object.entries(item),
  );
  return pairs.map(([text, beside]) => {
    const [, bare = '', attached] = /^([^=]*)(?:=(.*))?$/s.exec(text) ?? [];
    const argument = pkgs ? 'pkgs' : 'name';
    if (!PACKAGE_NAME.test(bare) || (attached !== undefined && !VERSION_WISH.test(attached))) {
      throw new ArgumentError(
        argument,
        `"${text}" is not the name of a package. Give "name", or a list as "pkgs".`,
      );
    }
    if (attached !== undefined && beside !== undefined) {
      throw new ArgumentError(argument, `"${text}" is given a version twice. Remove one.`);
    }
    const wish = attached ?? beside;
    if (wish === 'latest')
      throw new ArgumentError(argument, '"latest" is not a version. Name one, or leave it out.');
    return { name: bare, version: wish };
  });
}
