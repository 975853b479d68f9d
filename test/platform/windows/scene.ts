import { expect } from 'vitest';
import { stageOn } from '../../survival/stage.js';

/** A stage whose host is known to be Windows. */
export function windowsStage(host) {
  const stage = stageOn(host, { platform: 'windows' });
  /** Applies states that all change something, and then finds that none does. */
  async function settle(states: object) {
    const first = await stage.apply(states);
    expect(otherThan('changed', first)).toEqual({});
    expect(otherThan('ok', await stage.apply(states))).toEqual({});
    return first;
  }
  return { ...stage, settle };
}

/** The comments of the steps with another status, and any error. */
export const otherThan = (status: string, { report, error }) => ({
  ...((error ?? report.error) && { error: error ?? report.error }),
  ...Object.fromEntries(
    report.steps.filter((step) => step.status !== status).map(({ id, comment }) => [id, comment]),
  ),
});
