import { AGING_FIELDS, type AccountEdit, type UserSettings } from '../../api/accounts.js';
import type { RunCommand } from '../../api/operation.js';

const CHAGE_FLAGS = {
  date: '-d',
  mindays: '-m',
  maxdays: '-M',
  warndays: '-W',
  inactdays: '-I',
  expire: '-E',
};

const option = (flag: string, value: string | number | undefined): string[] =>
  value === undefined ? [] : [flag, String(value)];
const when = (condition: boolean, flag: string): string[] => (condition ? [flag] : []);

const userOptions = ({ uid, gid, home, shell, fullName, sharesId }: UserSettings): string[] => [
  ...option('-u', uid),
  ...when(sharesId && uid !== undefined, '-o'),
  ...option('-g', gid),
  ...option('-d', home),
  ...option('-s', shell),
  ...option('-c', fullName),
];

function programFor(edit: Exclude<AccountEdit, { kind: 'set-password' }>): string[] {
  switch (edit.kind) {
    case 'add-user':
      return [
        'useradd',
        ...userOptions(edit),
        ...when(edit.system, '-r'),
        edit.createHome ? '-m' : '-M',
        ...when(edit.gid === undefined && edit.ownGroup !== undefined, edit.ownGroup ? '-U' : '-N'),
      ];
    case 'change-user':
      return ['usermod', ...userOptions(edit)];
    case 'remove-user':
      return ['userdel', ...when(edit.purge, '-r'), ...when(edit.force, '-f')];
    case 'set-aging':
      return ['chage', ...AGING_FIELDS.flatMap((field) => option(CHAGE_FLAGS[field], edit.aging[field]))];
    case 'add-group':
    case 'change-group':
      return [
        ...(edit.kind === 'add-group' ? ['groupadd', ...when(edit.system, '-r')] : ['groupmod']),
        ...option('-g', edit.gid),
        ...when(edit.sharesId && edit.gid !== undefined, '-o'),
      ];
    case 'remove-group':
      return ['groupdel'];
    case 'join':
    case 'leave':
      return ['gpasswd', edit.kind === 'join' ? '-a' : '-d', edit.name];
  }
}

/** Builds the command for an edit with the shadow suite: useradd, usermod and so on. */
export function shadowCommand(edit: AccountEdit): RunCommand {
  if (edit.kind !== 'set-password')
    return { kind: 'run', command: [...programFor(edit), '--', 'group' in edit ? edit.group : edit.name] };
  if (edit.hash === '') return { kind: 'run', command: ['passwd', '-d', '--', edit.name] };
  // Recent versions of chpasswd refuse most marks of a locked password, such as "!!". They are no secret.
  if (/^[!*x][!*A-Z]{0,7}$/.test(edit.hash))
    return { kind: 'run', command: ['usermod', '-p', edit.hash, '--', edit.name] };
  return { kind: 'run', command: ['chpasswd', '-e'], stdin: `${edit.name}:${edit.hash}\n`, varies: true };
}
