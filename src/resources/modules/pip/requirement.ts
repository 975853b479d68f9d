/** One thing that pip is asked for. */
export interface Requirement {
  /** As pip takes it. */
  readonly text: string;
  /** Absent where only pip can tell what it is, or whether it applies. */
  readonly name?: string;
  /** Such as `>=1.4,<2`. Empty for any version. */
  readonly versions: string;
}

const NAME = String.raw`[A-Za-z\d](?:[\w.-]*[A-Za-z\d])?`;
const TERM = String.raw`(?:[<>]=?|[=!~]=|===) *[\w.*+!-]+`;
const PLAIN = new RegExp(
  String.raw`^(${NAME}) *(?:\[[\w., -]*\])? *((?:${TERM}(?: *, *${TERM})*)?) *(;.*)?$`,
);
const WHEEL = /(?:^|\/)([^/-]+)-([^/-]+)(?:-[^/-]+){3,4}\.whl$/;
const NAMED_URL = new RegExp(
  String.raw`^(${NAME}) *(?:\[[\w., -]*\])? *@ *\w[\w+]*:|^\w[\w+]*:.*[#&]egg=(${NAME})`,
);
const PLACE = /^(?:\/|\.\.?\/|\w[\w+]*:\/\/)\P{Cc}*$/u;

/** PEP 503: `Foo_Bar` and `foo.bar` are one project. */
export const normalName = (name: string): string => name.toLowerCase().replace(/[-_.]+/g, '-');

/** Undefined for what is no requirement, and above all for an option. */
export function requirementOf(written: string): Requirement | undefined {
  const text = written.trim();
  if (text.startsWith('-') || /\p{Cc}/u.test(text)) return undefined;
  const [, wheel, version] = WHEEL.exec(text) ?? [];
  if (wheel !== undefined) return { text, name: normalName(wheel), versions: `==${version ?? ''}` };
  const [, plain, versions = '', marker] = PLAIN.exec(text) ?? [];
  if (plain !== undefined)
    return { text, versions, ...(marker === undefined && { name: normalName(plain) }) };
  const [, before, egg] = NAMED_URL.exec(text) ?? [];
  const name = before ?? egg;
  if (name !== undefined) return { text, name: normalName(name), versions: '' };
  return PLACE.test(text) ? { text, versions: '' } : undefined;
}

/** The options that say where packages come from, and not which. */
const HARMLESS_OPTION =
  /^(?:-[if]|--(?:index-url|extra-index-url|no-index|find-links|trusted-host|require-hashes|pre))\b/;

export function requirementsIn(file: string): Requirement[] {
  return file
    .replace(/\\\r?\n/g, ' ')
    .split('\n')
    .map((line) => line.replace(/(?:^|\s)#.*|\s--hash[= ]\S+/g, '').trim())
    .filter((line) => line !== '' && !HARMLESS_OPTION.test(line))
    .map((text) => requirementOf(text) ?? { text, versions: '' });
}
