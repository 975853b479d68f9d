const NUMBERED = /^(.*?)(\d{1,15})(\D*)$/s;
const SHORTEST_RANGE = 3;

/**
 * Sorts numbers in names by value, so that web9 comes before web10. An Intl.Collator would do the same, but
 * creating one makes a short run about 5% slower.
 */
function inNaturalOrder(names: readonly string[]): string[] {
  const keyOf = (name: string): string =>
    name.toLowerCase().replace(/\d+/g, (digits) => digits.padStart(16, '0'));
  return names
    .map((name) => ({ name, key: keyOf(name) }))
    .sort((a, b) => Number(a.key > b.key) - Number(a.key < b.key))
    .map(({ name }) => name);
}

/** Abbreviates a set of host names with the inventory's range notation, as in `db1, web[01:40]`. */
export function hostRanges(names: readonly string[]): string {
  const left = new Set(names);
  const parts: string[] = [];
  for (const name of inNaturalOrder(names)) {
    if (!left.delete(name)) continue;
    const [, prefix = '', first, suffix = ''] = NUMBERED.exec(name) ?? [];
    if (first === undefined) {
      parts.push(name);
      continue;
    }
    const numberAt = (offset: number): string => String(Number(first) + offset).padStart(first.length, '0');
    const run = [name];
    while (left.delete(prefix + numberAt(run.length) + suffix)) {
      run.push(prefix + numberAt(run.length) + suffix);
    }
    if (run.length < SHORTEST_RANGE) parts.push(...run);
    else parts.push(`${prefix}[${first}:${numberAt(run.length - 1)}]${suffix}`);
  }
  return parts.join(', ');
}
