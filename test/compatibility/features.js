// A feature list says what a build offers, one subject a line: `apply --state: with-value`.
// A later build is compatible if it still has each feature of each subject. It may have more.

export class Features {
  /** @type {Map<string, Set<string>>} */
  subjects = new Map();

  add(subject, ...features) {
    this.subjects.set(subject, new Set([...(this.subjects.get(subject) ?? []), ...features]));
  }

  static parse(text) {
    const parsed = new Features();
    for (const line of text.trimEnd().split('\n')) {
      const colon = line.indexOf(': ');
      parsed.add(line.slice(0, colon), ...line.slice(colon + 2).split(' | '));
    }
    return parsed;
  }

  toString() {
    return [...this.subjects].map(([subject, has]) => `${subject}: ${[...has].join(' | ')}\n`).join('');
  }

  /** The features of this list that `later` lacks. */
  missingFrom(later) {
    return [...this.subjects].flatMap(([subject, features]) =>
      [...features].filter((feature) => !later.has(subject, feature)).map((lost) => `${subject}: ${lost}`),
    );
  }

  /** Widening is compatible: an argument may become optional, or take any scalar, or any value. */
  has(subject, feature) {
    const features = this.subjects.get(subject) ?? new Set();
    if (features.has(feature)) return true;
    if (feature === 'required') return features.has('optional');
    if (!feature.startsWith('takes ')) return false;
    return (
      features.has('takes any') || (features.has('takes scalar') && !/^takes (any|list|map)$/.test(feature))
    );
  }
}
