import type { Host } from '../../../platform/api/host.js';
import { hostPath } from '../../api/arguments.js';
import type { Preparation } from '../../api/state.js';
import { attributeWants } from '../write/things.js';
import { editedPath, ownsNothing, type Thing } from '../../api/things.js';
import type { Verdict } from '../../api/verdict.js';
import { backupArgument, backupsBeside } from '../write/backup.js';
import { showChanges } from '../write/write.js';
import { editFile, type Edit, type EditOptions } from './index.js';
import { newlineArgument } from './line-ends.js';

/** The guards and requisites that keep a step from running every time. */
const GUARDS = [
  'unless',
  'onlyif',
  'creates',
  'onchanges',
  'onchanges_any',
  'onfail',
  'onfail_any',
  'onfail_all',
];

export const editedFile = hostPath.describe('The file. If it is a symlink, its target is edited.');

export const editArguments = {
  backup: backupArgument,
  show_changes: showChanges,
  newline: newlineArgument.describe(
    "`lf` or `crlf`, for a file that has no line end yet. By default the platform's.",
  ),
};

/** What `prepare` returns in a state function that edits a file. */
export interface EditStep extends EditOptions {
  editFor(host: Host): Edit | Promise<Edit>;
  /** The parts of the file that the step has a say in, such as a block or an option. */
  parts(): Thing[];
}

export const editStep = (
  options: EditOptions,
  tree: Preparation,
  editFor: EditStep['editFor'],
  parts: EditStep['parts'] = ownsNothing,
): EditStep => ({
  ...options,
  guarded: tree.written.some((key) => GUARDS.includes(key)),
  editFor,
  parts,
});

/** The members that all state functions that edit a file share. Spread it into `defineState`. */
export const editor = {
  platforms: ['posix', 'windows'],
  effects: 'files',
  owns: (step: EditStep): Thing[] => [
    editedPath(step.name, {
      present: step.ifMissing === 'ignore' ? undefined : true,
      ...attributeWants(step),
    }),
    ...backupsBeside(step),
    ...step.parts(),
  ],
  check: async (step: EditStep, host: Host): Promise<Verdict> =>
    editFile(host, step, await step.editFor(host)),
} as const;
