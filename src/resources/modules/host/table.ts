import { isIPv6, SocketAddress } from 'node:net';
import { withOnly } from '../../files/edit/line-edit.js';

/** A line of a hosts file. It is stored as slices of the original text, so that an edit preserves the spacing. */
interface Row {
  readonly address: string;
  /** The address and the names. */
  readonly data: string;
  /** The comment, with the white space before it. */
  readonly rest: string;
}

function rowOf(line: string): Row {
  const data = (line.split('#', 1)[0] ?? '').trimEnd();
  return { address: canonical(data.trim().split(/\s/, 1)[0] ?? ''), data, rest: line.slice(data.length) };
}

/** Normalises an address for comparison, since one IPv6 address can be written in many ways. */
export const canonical = (address: string): string =>
  isIPv6(address) && !address.includes('%')
    ? new SocketAddress({ address, family: 'ipv6' }).address
    : address;

const namesOf = ({ data }: Row): string[] => data.trim().split(/\s+/).slice(1);
const lists = (row: Row, name: string): boolean =>
  namesOf(row).some((each) => each.toLowerCase() === name.toLowerCase());

/** The names on all of the address's lines, in the order of the file. */
export const namesAt = (lines: readonly string[], address: string): string[] =>
  lines.map(rowOf).flatMap((row) => (row.address === canonical(address) ? namesOf(row) : []));

export const addressesOf = (lines: readonly string[], name: string): string[] => [
  ...new Set(lines.map(rowOf).flatMap((row) => (lists(row, name) ? [row.address] : []))),
];

/** Adds the name to the address's first line, or on a new one. */
export function withName(
  lines: readonly string[],
  name: string,
  address: string,
  comment?: string,
): readonly string[] {
  const rows = lines.map(rowOf);
  const listing = rows.findIndex((row) => row.address === address && lists(row, name));
  const at = listing >= 0 ? listing : rows.findIndex((row) => row.address === address);
  const { data = address, rest = '' } = rows[at] ?? {};
  const named = listing >= 0 ? data : `${data}${at < 0 ? '\t' : ' '}${name}`;
  const keepsRest = comment === undefined || rest.replace(/^\s*#?/, '').trim() === comment;
  return lines.toSpliced(
    at < 0 ? lines.length : at,
    1,
    named + (keepsRest ? rest : comment && ` # ${comment}`),
  );
}

/** Removes `name` from the lines of the `chosen` addresses. A line that has no other name is removed. */
export function withoutName(
  lines: readonly string[],
  name: string,
  chosen: (address: string) => boolean,
): string[] {
  const isName = (word: string): boolean => word.trim().toLowerCase() === name.toLowerCase();
  return lines.flatMap((line) => {
    const row = rowOf(line);
    if (!lists(row, name) || !chosen(row.address)) return [line];
    if (namesOf(row).every(isName)) return [];
    return [row.data.replace(/(?<=\S)\s+\S+/g, (word) => (isName(word) ? '' : word)) + row.rest];
  });
}

/**
 * Puts `names` on the address's first line, which keeps its spacing and comment, and removes the address's other
 * lines. With no names, it removes them all.
 */
export function withOnlyNames(lines: readonly string[], address: string, names: readonly string[]): string[] {
  const isOwn = (line: string): boolean => rowOf(line).address === canonical(address);
  if (names.length === 0) return lines.filter((line) => !isOwn(line));
  const { data, rest } = rowOf(lines.find(isOwn) ?? address);
  const start = /^\s*\S+\s+/.exec(data)?.[0] ?? `${data}\t`;
  return withOnly(lines, isOwn, start + names.join(' ') + rest);
}
