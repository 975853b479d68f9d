/** One requirement for pip: a project with versions, a URL or a path. */
export interface Requirement {
  /** The text to pass to pip. */
  readonly text: string;
  /**
   * The project's `normalName`. Undefined if only pip can tell which project it is, or whether it applies to the
   * host.
   */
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

/**
 * Parses a requirement. Returns undefined for anything else, so that a pip option cannot be passed as a requirement.
 */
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

/** The options of a requirements file that only say where packages come from, and add no requirements. */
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
