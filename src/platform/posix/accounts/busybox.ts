import { AGING_FIELDS, type AccountEdit } from '../../api/accounts.js';
import type { RunCommand } from '../../api/operation.js';
import { stripComments } from '../../shell/strip-comments.js';
import { quote } from '../quote.js';
import functions from './busybox.sh';

type Variables = Readonly<Record<string, string | number | boolean | undefined>>;

function variablesOf(edit: AccountEdit): Variables {
  if (edit.kind === 'set-password') return { name: edit.name };
  if (edit.kind !== 'set-aging') return { ...edit, kind: undefined };
  const days = AGING_FIELDS.map(
    (field) => [field, edit.aging[field] === -1 ? '' : edit.aging[field]] as const,
  );
  return { name: edit.name, ...Object.fromEntries(days) };
}

/** Builds the command for an edit on a busybox host. Busybox has no usermod or groupmod, and often no adduser. */
export function busyboxCommand(edit: AccountEdit): RunCommand {
  const assignments = Object.entries(variablesOf(edit))
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name}=${quote(String(value))}`);
  const variables = assignments.map((assignment) => `a_${assignment}`);
  return {
    kind: 'run',
    label: `${edit.kind} ${assignments.join(' ')}`,
    command: [stripComments(functions), ...variables, edit.kind.replace('-', '_')].join('\n'),
    ...(edit.kind === 'set-password' && { stdin: `${edit.hash}\n`, varies: true }),
  };
}
