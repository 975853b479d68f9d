import { expect, test } from 'vitest';
import { versions, type Part } from './stage.js';

const changedBy = (steps) =>
  Object.values(steps).map(({ status, changes }) => [status, ...Object.keys(changes)].join(' '));
const transactions = (started: string[]) => started.filter((line) => / (?:install|-S) /.test(line)).length;

export const batching: Part = {
  packages: [
    ...versions('oak', '1-1', { depends: 'acorn' }),
    ...versions('elm', '1-1', { depends: 'wood' }),
    ...versions('timber', '1-1', { provides: 'wood' }),
    ...['acorn', 'ash', 'yew'].flatMap((name) => versions(name, '1-1')),
    ...versions('orphan', '1-1', { depends: 'missing' }),
  ],
  tests(stage) {
    const steps = (...names: string[]) =>
      names.map((name) => `${name}: { pkg.installed: { refresh: false } }\n`).join('');

    test('neighbours share one transaction, and each reports what it would have alone', async () => {
      const run = await stage().apply(steps('oak', 'elm', 'acorn'));
      expect(changedBy(run.steps)).toEqual(['changed acorn oak', 'changed elm timber', 'ok']);
      expect(transactions(run.started)).toBe(1);
    });

    test('if it fails, each gets its own', async () => {
      const run = await stage().apply(steps('ash', 'orphan', 'yew'));
      expect(changedBy(run.steps)).toEqual(['changed ash', 'failed', 'changed yew']);
      expect(run.steps.orphan.comment).toContain('missing');
    });
  },
};
