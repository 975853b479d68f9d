import { AGING_FIELDS, type AccountEdit, type AccountManager, type Credentials } from '../../api/accounts.js';
import type { Facts } from '../../api/facts.js';
import { HostError, type Ask, type Probe } from '../../api/probe.js';
import { program } from '../commands/inspection.js';
import { quote } from '../quote.js';
import type { RunCommand } from '../../api/operation.js';
import { sparingMounts } from '../files/remove.js';
import { requireFeature } from '../systems.js';
import { busyboxCommand } from './busybox.js';
import { shadowCommand } from './shadow.js';

/** Filters /etc/shadow on the host, so that other users' password hashes are never sent. */
const credentials: Probe<Credentials | null> = {
  script: (names) =>
    `while IFS= read -r t_row; do case \${t_row%%:*} in ${names.map(quote).join('|')}) ` +
    `printf '%s\\n' "$t_row" ;; esac; done 2>/dev/null </etc/shadow`,
  parse({ status, fields }, names) {
    if (status !== 0) throw new HostError('Cannot read /etc/shadow. Set "sudo: true" for this host.');
    const rows = rowsOf(fields);
    return names.map((name) => {
      const [, hash, ...days] = rows.find(([first]) => first === name) ?? [];
      const aging = AGING_FIELDS.map(
        (field, index) => [field, days[index] ? Number(days[index]) : -1] as const,
      );
      return hash === undefined ? null : { hash, ...Object.fromEntries(aging) };
    });
  },
};

const memberships: Probe<readonly string[]> = {
  script: () => 'cat /etc/group 2>&1',
  parse({ status, fields }, users) {
    if (status !== 0) throw new HostError(`Cannot read /etc/group: ${fields.join('').trim()}`);
    const groups = rowsOf(fields).map(([name = '', , , members = '']) => ({
      name,
      members: members.split(','),
    }));
    return users.map((user) =>
      groups.filter(({ members }) => members.includes(user)).map(({ name }) => name),
    );
  },
};

const rowsOf = (fields: readonly Buffer[]): string[][] =>
  fields
    .join('')
    .split('\n')
    .map((row) => row.split(':'));

const textOf = ({ command }: RunCommand): string =>
  typeof command === 'string' ? command : command.map(quote).join(' ');

/** No option stops `userdel` from removing the group of the user's name, so the command makes that group again. */
function keepingGroup(edit: AccountEdit, commandOf: (edit: AccountEdit) => RunCommand): RunCommand {
  const run = commandOf(edit);
  if (edit.kind !== 'remove-user' || edit.keptGid === undefined) return run;
  const { name, keptGid: gid } = edit;
  const isLocal = `cut -d: -f1 /etc/group | grep -qxF -- ${quote(name)}`;
  const add = textOf(commandOf({ kind: 'add-group', name, gid, system: false, sharesId: false }));
  const command = `${isLocal} || exec ${textOf(run)}\n${textOf(run)} || exit\n${isLocal} || ${add}`;
  return { label: textOf(run), ...run, command };
}

/** `userdel -r` crosses mounts, so the command that removes a home first makes sure that it has none. */
const guarded = (edit: AccountEdit, run: RunCommand): RunCommand =>
  edit.kind === 'remove-user' && edit.purge && edit.home?.startsWith('/')
    ? sparingMounts(run, edit.home)
    : run;

export function accountManager(ask: Ask, facts: Facts): AccountManager {
  requireFeature('accounts', facts);
  return {
    credentials: (key) => ask({ probe: credentials, key }),
    groupsOf: (key) => ask({ probe: memberships, key }),
    async operations(edits) {
      const [shadow, busybox] = await Promise.all(
        ['usermod', 'busybox'].map((key) => ask({ probe: program, key })),
      );
      if (shadow || busybox)
        return edits.map((edit) =>
          guarded(edit, keepingGroup(edit, shadow ? shadowCommand : busyboxCommand)),
        );
      throw new HostError(
        'The host has neither "usermod" nor busybox. Install shadow\'s tools (passwd, shadow-utils) in an earlier step.',
      );
    },
  };
}
