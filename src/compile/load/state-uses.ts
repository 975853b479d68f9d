import { formatBytes, formatCount, LIMITS } from '../../input/limits.js';
import type { Origin } from '../../input/problem.js';
import type { ValueMap } from '../../input/value.js';
import type { StateReference } from '../../template/front-end.js';
import { areEqual, estimatedSize } from '../../template/handlebars/values.js';
import { hasUnknownPart, isUnknownText, UNKNOWN_TEXT } from '../../template/unknown.js';
import { report, reportDefinite, type CompileContext } from '../model/context.js';
import { enclosingNames, instanceKey, type Instance } from '../model/instances.js';
import type { FoundState } from './state-files.js';

/** One use of a state file, with the use that includes it. */
export interface Inclusion {
  readonly file: FoundState;
  readonly at: Origin | undefined;
  readonly parent: Inclusion | undefined;
}

const placeOf = (at: Origin | undefined): string => (at ? `at ${at.file}:${at.line}` : 'by --state');

/** The uses of states in one compilation. It says which are new, and refuses circles and what exceeds a limit. */
export class StateUses {
  /** By instance key, or by the file's path for a use without `as`. */
  private readonly seen = new Map<string, Inclusion>();
  private instances = 0;
  private paramsSize = 0;
  /** Set once a limit or a circle has been reported. No further instance is read then. */
  isRefused = false;

  constructor(private readonly context: CompileContext) {}

  instanceOf({ as }: StateReference, parent: Inclusion | undefined): Instance | undefined {
    if (as === undefined) return undefined;
    // Two unknown names look equal, but may differ on a real host.
    const own = isUnknownText(as) ? `${as}${UNKNOWN_TEXT}${this.instances}` : as;
    const outer = parent?.file.instance;
    return outer ? { ...outer, name: `${outer.name}/${own}` } : { name: own, includedBy: parent?.file.sls };
  }

  /** Whether the file is to be read: it is not a repetition of an earlier use, nor a mistake. */
  admit(inclusion: Inclusion): boolean {
    const { instance, absolute } = inclusion.file;
    const key = instance ? `\0${instanceKey(instance.name)}` : absolute;
    const earlier = this.seen.get(key);
    if (earlier) this.checkRepetition(earlier, inclusion);
    if (earlier || (instance && !this.fits(instance, inclusion))) return false;
    this.seen.set(key, inclusion);
    return true;
  }

  refuse(at: Origin | undefined, message: string): false {
    if (!this.isRefused) reportDefinite(this.context, at, message);
    this.isRefused = this.context.incomplete = this.context.misrendered = true;
    return false;
  }

  private checkRepetition(earlier: Inclusion, { file, at }: Inclusion): void {
    if (earlier.file.absolute === file.absolute && mayBeEqual(earlier.file.params, file.params)) return;
    this.context.incomplete = true;
    const message = file.instance
      ? `there is already an instance "${file.instance.name}", ${placeOf(earlier.at)}. Give this one another "as".`
      : `the state "${file.sls}" is already included ${placeOf(earlier.at)}, with other parameters. Give each use its own "as".`;
    report(this.context, { message, at });
  }

  private fits({ name }: Instance, inclusion: Inclusion): boolean {
    const { file, at } = inclusion;
    if (this.isRefused) return false;
    const circle = circleOf(inclusion);
    if (circle) return this.refuse(at, `these states make instances of each other without end: ${circle}.`);
    if (enclosingNames(name).length > LIMITS.instanceNesting)
      return this.refuse(
        at,
        `instances are nested more than ${LIMITS.instanceNesting} deep, which is the limit.`,
      );
    if (++this.instances > LIMITS.instances)
      return this.refuse(
        at,
        `this host has more than ${formatCount(LIMITS.instances)} instances, which is the limit.`,
      );
    this.paramsSize += file.params ? estimatedSize(file.params) : 0;
    if (this.paramsSize <= LIMITS.parameterBytes) return true;
    const limit = formatBytes(LIMITS.parameterBytes);
    return this.refuse(at, `this host's parameters come to more than ${limit}, which is the limit.`);
  }
}

const mayBeEqual = (a: ValueMap | undefined, b: ValueMap | undefined): boolean =>
  !a || !b || hasUnknownPart(a) || hasUnknownPart(b) || areEqual(a, b);

/** Lists the states from an enclosing instance of the same file down to this one, if there is such an instance. */
function circleOf(inclusion: Inclusion): string | undefined {
  const members = [inclusion];
  for (let outer = inclusion.parent; outer?.file.instance; outer = outer.parent) {
    if (outer.file.absolute === inclusion.file.absolute)
      return [outer.file.sls, ...members.map(({ file, at }) => `${file.sls} (${placeOf(at)})`)].join(' -> ');
    members.unshift(outer);
  }
  return undefined;
}
