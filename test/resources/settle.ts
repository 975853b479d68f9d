import { expect } from 'vitest';

/** Applies states that must all succeed: the dry run fails nothing, and a second run changes nothing. */
export async function settle(apply, states: string) {
  const notOk = ({ steps }, ...allowed: string[]) =>
    Object.values(steps)
      .filter(({ status }) => status !== 'ok' && !allowed.includes(status))
      .map(({ id, status, comment }) => `${id} ${status}: ${comment}`);
  const planned = await apply(states, '--dry-run');
  expect([planned.error?.message, ...notOk(planned, 'changed')].filter(Boolean)).toEqual([]);
  const run = await apply(states);
  expect(notOk(run, 'changed')).toEqual([]);
  expect(notOk(await apply(states))).toEqual([]);
  return run;
}

/** Matches a step that failed with this in its comment. */
export const failure = (text: string | RegExp) => ({
  status: 'failed',
  comment: typeof text === 'string' ? expect.stringContaining(text) : expect.stringMatching(text),
});
