import { describe, expect, test } from 'vitest';
import { NO_REQUISITES } from '../../src/compile/link/step-requisites.js';
import { listenerOf } from '../../src/compile/model/plan.js';
import { clearsPendingReaction, decide, needsListener } from '../../src/engine/step/decision.js';

// Each target is named after its result.
const RESULTS = new Map(
  ['ok', 'changed', 'failed', 'skipped'].map((status) => [status, { id: status, function: 'a.b', status }]),
);
const stepWith = (requisites, more = {}) => ({
  key: 'own',
  requisites: { ...NO_REQUISITES, ...requisites },
  ...more,
});
const said = ({ action, isLate, outcome }) => outcome?.status ?? `${action}${isLate ? ', late' : ''}`;
const EARLIER = 'earlier-run';

describe('decide', () => {
  test.each([
    [{}, undefined, 'run'],
    [{ require: ['ok', 'changed'] }, undefined, 'run'],
    [{ require: ['ok', 'failed'] }, undefined, 'skipped'],
    [{ require: ['skipped'] }, undefined, 'skipped'],
    [{ require_any: ['failed', 'ok'] }, undefined, 'run'],
    [{ require_any: ['failed', 'skipped'] }, undefined, 'skipped'],
    [{ watch: ['ok'] }, undefined, 'run'],
    [{ watch: ['ok', 'changed'] }, 'this-run', 'run-and-react'],
    [{ watch: ['changed', 'failed'] }, 'this-run', 'skipped'],
    [{ watch: ['changed', 'failed'], watch_any: ['changed', 'failed'] }, 'this-run', 'run-and-react'],
    [{ watch: ['ok'] }, EARLIER, 'run-and-react, late'],
    [{ watch: ['failed'] }, EARLIER, 'skipped'],
    [{}, EARLIER, 'run-and-react, late'],
    [{ onchanges: ['ok'] }, undefined, 'ok'],
    [{ onchanges: ['changed'] }, 'this-run', 'run'],
    [{ onchanges: ['ok'] }, EARLIER, 'run, late'],
    [{ onchanges: ['failed'] }, undefined, 'skipped'],
    [{ onchanges: ['changed', 'failed'], onchanges_any: ['changed', 'failed'] }, 'this-run', 'run'],
    [{ onfail: ['ok', 'changed'] }, undefined, 'ok'],
    [{ onfail: ['ok', 'skipped'] }, undefined, 'run'],
    [{ onfail_all: ['ok', 'failed'] }, undefined, 'ok'],
    [{ onfail_all: ['skipped', 'failed'] }, undefined, 'run'],
    [{ listen: ['changed', 'failed'] }, 'this-run', 'run'],
    [{ listen: ['ok'] }, EARLIER, 'run'],
    [{ listen: ['ok'], watch: ['ok'] }, EARLIER, 'run-and-react, late'],
  ])('a step with %j, pending from %s: %s', (requisites, pending, expected) => {
    expect(said(decide(stepWith(requisites), RESULTS, pending))).toBe(expected);
  });

  test.each([
    [{ listen: ['ok'] }, undefined, 'omit'],
    [{ listen: ['changed', 'failed'] }, 'this-run', 'react'],
    [{ listen: ['ok'] }, EARLIER, 'react, late'],
    [{ listen: ['failed'] }, EARLIER, 'omit'],
    [{ listen: ['ok'], watch: ['ok'] }, EARLIER, 'omit'],
  ])('the listener of a step with %j, pending from %s: %s', (requisites, pending, expected) => {
    expect(said(decide(listenerOf(stepWith(requisites)), RESULTS, pending))).toBe(expected);
  });

  test.each([
    [undefined, 'ok'],
    ['this-run', 'run'],
    [EARLIER, 'run'],
  ])("a rollback's restart, pending from %s: %s", (pending, expected) => {
    expect(said(decide(stepWith({}, { onlyIfPending: true }), RESULTS, pending))).toBe(expected);
  });
});

const STOPPED = { status: 'ok', stopped: true };

test.each([
  ['it reacted', stepWith({ watch: ['changed'] }), 'run-and-react', { status: 'changed' }, true, false],
  ['it failed', stepWith({ watch: ['changed'] }), 'run-and-react', { status: 'failed' }, false, false],
  ['it was skipped', stepWith({ watch: ['failed'] }), 'skip', { status: 'skipped' }, false, false],
  ['a guard stopped it', stepWith({ watch: ['changed'] }), 'run-and-react', STOPPED, true, false],
  ['an excused trigger failed', stepWith({ onchanges: ['ok', 'failed'] }), 'skip', STOPPED, false, false],
  ['it listens', stepWith({ listen: ['changed'] }), 'run', { status: 'ok' }, false, true],
  ['it listens, but a guard stopped it', stepWith({ listen: ['changed'] }), 'run', STOPPED, true, false],
  [
    'its listener reacted',
    listenerOf(stepWith({ listen: ['changed'] })),
    'react',
    { status: 'changed' },
    true,
    false,
  ],
  ['its listener was omitted', listenerOf(stepWith({ listen: ['ok'] })), 'omit', undefined, true, false],
  ['a listened step failed', listenerOf(stepWith({ listen: ['failed'] })), 'omit', undefined, false, false],
])('a pending reaction, when %s', (_, step, action, outcome, isCleared, getsListener) => {
  expect(clearsPendingReaction(step, { action }, outcome, RESULTS)).toBe(isCleared);
  if (outcome) expect(needsListener(step, outcome)).toBe(getsListener);
});
