import { z } from 'zod';
import { defineState, type StateDefinition } from '../../api/state.js';
import { ownsNothing } from '../../api/things.js';
import { cannot, change, failed, right, succeeded, type Verdict } from '../../api/verdict.js';

const name = z.string().describe('Any text.');
const comment = z.string().optional().describe("The step's comment.");

function pretend(succeeds: boolean, hasChanges: boolean, text?: string): Verdict {
  const said = text ?? `${succeeds ? 'succeeded' : 'failed'}, as the test asks`;
  if (!hasChanges) return succeeds ? right(said) : cannot(said);
  const changes = { testing: { old: 'unchanged', new: 'changed' } };
  return change({
    todo: succeeds ? 'report a change' : 'report a change and fail',
    done: said,
    changes,
    operations: [],
    after: () => Promise.resolve((succeeds ? succeeded : failed)(said, changes)),
  });
}

/** As in Salt, a test step reports a change when a step that it watches has changed. */
const react = (): Promise<Verdict> => Promise.resolve(pretend(true, true, 'a step that it watches changed'));

const plain = z.strictObject({ name, comment });

const fixed = (
  verb: string,
  summary: string,
  succeeds: boolean,
  hasChanges: boolean,
): StateDefinition<typeof plain, z.output<typeof plain>> =>
  defineState({
    name: `test.${verb}`,
    summary,
    example: `try it:\n  test.${verb}: []\n`,
    platforms: ['posix', 'windows'],
    effects: 'none',
    owns: ownsNothing,
    schema: plain,
    check: (args) => Promise.resolve(pretend(succeeds, hasChanges, args.comment)),
    react,
  });

const configurable = defineState({
  name: 'test.configurable_test_state',
  summary: 'Ends as its arguments say, and touches nothing.',
  example: 'try it:\n  test.configurable_test_state:\n    - changes: false\n    - comment: All is well\n',
  platforms: ['posix', 'windows'],
  effects: 'none',
  owns: ownsNothing,
  schema: z.strictObject({
    name,
    result: z.boolean().default(true).describe('Whether it succeeds.'),
    changes: z.boolean().default(true).describe('Whether it reports a change.'),
    comment,
    warnings: z
      .union([z.string(), z.array(z.string())])
      .default([])
      .describe('Text, or a list, to add to the comment.'),
  }),
  check(args) {
    const lines = [args.comment ?? [], [args.warnings].flat().map((text) => `Warning: ${text}`)].flat();
    return Promise.resolve(pretend(args.result, args.changes, lines.join('\n') || undefined));
  },
  react,
});

const notification = defineState({
  name: 'test.show_notification',
  summary: "Puts a text into the report, as the step's comment.",
  example: 'notice:\n  test.show_notification:\n    - text: The old API ends in March.\n',
  platforms: ['posix', 'windows'],
  effects: 'none',
  owns: ownsNothing,
  schema: z.strictObject({ name, text: z.string().min(1).describe('What to show.') }),
  check: ({ text }) => Promise.resolve(right(text)),
  react,
});

export const testStates: readonly StateDefinition[] = [
  fixed('nop', 'Does nothing. It gives requisites something to name.', true, false),
  fixed('succeed_without_changes', 'Succeeds, and reports no change.', true, false),
  fixed('succeed_with_changes', 'Succeeds and reports a change, though it touches nothing.', true, true),
  fixed('fail_without_changes', 'Fails, and reports no change.', false, false),
  fixed('fail_with_changes', 'Fails and reports a change, though it touches nothing.', false, true),
  configurable,
  notification,
];
