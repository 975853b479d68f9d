/** `1:9.4.1-2` in its parts. A part that was not written is absent. */
export interface Version {
  readonly epoch?: number;
  readonly upstream: string;
  readonly release?: string;
}

/** A package manager's own rules. Each function gives -1, 0 or 1. */
export interface VersionOrder {
  /** Orders two whole versions. */
  readonly compare: (left: string, right: string) => number;
  /** Orders two upstream versions, or two releases. */
  readonly compareParts: (left: string, right: string) => number;
}

export function parseVersion(text: string): Version {
  const [, epoch, rest = ''] = /^(?:(\d+):)?(.*)$/s.exec(text) ?? [];
  const dash = rest.lastIndexOf('-');
  return {
    ...(epoch !== undefined && { epoch: Number(epoch) }),
    upstream: dash < 0 ? rest : rest.slice(0, dash),
    ...(dash >= 0 && { release: rest.slice(dash + 1) }),
  };
}

/**
 * Builds an order that compares epoch, upstream version and release in turn. `compareReleases` is separate
 * because managers treat an absent release differently.
 */
export function versionOrder(
  compareParts: VersionOrder['compareParts'],
  compareReleases: (left: string | undefined, right: string | undefined) => number,
): VersionOrder {
  return {
    compareParts,
    compare(leftText, rightText) {
      const [left, right] = [parseVersion(leftText), parseVersion(rightText)];
      return (
        Math.sign((left.epoch ?? 0) - (right.epoch ?? 0)) ||
        compareParts(left.upstream, right.upstream) ||
        compareReleases(left.release, right.release)
      );
    },
  };
}

export const newestFirst = (versions: readonly string[], { compare }: VersionOrder): string[] =>
  [...new Set(versions)].sort((left, right) => compare(right, left));
