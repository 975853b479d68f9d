// The `salt[...]` functions that read the host's users and groups.
import type { Group, User } from '../../platform/api/accounts.js';
import { defineFunction, PyDict, str, type PyFunction, type PyValue } from '../../python/index.js';
import { dictOf } from '../dicts.js';
import { connectedHost, type Minion } from '../minion.js';
import { linesIn, outputOf } from './programs.js';

function userInfo({ name, uid, gid, home, shell, fullName }: User, groups: string[]): PyDict {
  const [fullname = '', roomnumber = '', workphone = '', homephone = '', other = ''] = fullName.split(',');
  const comment = { fullname, roomnumber, workphone, homephone, other };
  return dictOf({ gid, groups, home, name, passwd: 'x', shell, uid, ...comment });
}

const groupInfo = (group: Group | null): PyDict =>
  dictOf(group ? { name: group.name, passwd: 'x', gid: group.gid, members: [...group.members] } : {});

export function accountFunctions(minion: Minion): PyFunction[] {
  const groupsOf = async (caller: string, user: string): Promise<string[]> => {
    const { stdout } = await connectedHost(minion, caller).query(['id', '-Gn', '--', user]);
    return stdout.split(/\s+/).filter(Boolean).sort();
  };
  const infoOf = async (caller: string, name: string): Promise<PyDict> => {
    const [user, groups] = await Promise.all([
      connectedHost(minion, caller).user(name),
      groupsOf(caller, name),
    ]);
    return user ? userInfo(user, groups) : new PyDict();
  };
  const namesIn = async (caller: string, database: string): Promise<string[]> => {
    const script = `getent ${database} 2>/dev/null || cat /etc/${database}`;
    const lines = linesIn(await outputOf(minion, caller, ['sh', '-c', script]));
    return lines.flatMap((line) => /^[^#+:-][^:]*(?=:)/.exec(line) ?? []);
  };
  const lookUp = (
    name: string,
    key: string,
    find: (wanted: string) => Promise<PyValue | undefined>,
  ): PyFunction => defineFunction(name, [key], async ([wanted]) => (await find(str(wanted))) ?? '');
  const host = (): ReturnType<typeof connectedHost> => connectedHost(minion, 'Looking up an account');

  return [
    defineFunction('user.info', ['name'], ([name]) => infoOf('user.info', str(name))),
    defineFunction('user.list_groups', ['name'], ([name]) => groupsOf('user.list_groups', str(name))),
    defineFunction('user.list_users', [], async () => (await namesIn('user.list_users', 'passwd')).sort()),
    defineFunction('user.getent', ['refresh?'], async () =>
      Promise.all((await namesIn('user.getent', 'passwd')).map((name) => infoOf('user.getent', name))),
    ),
    defineFunction('user.primary_group', ['name'], async ([name]) => {
      const user = await connectedHost(minion, 'user.primary_group').user(str(name));
      return (user && (await host().group(String(user.gid)))?.name) ?? null;
    }),
    defineFunction('group.info', ['name'], async ([name]) =>
      groupInfo(await connectedHost(minion, 'group.info').group(str(name))),
    ),
    defineFunction('group.getent', ['refresh?'], async () => {
      const names = await namesIn('group.getent', 'group');
      return (await Promise.all(names.map((name) => host().group(name)))).map(groupInfo);
    }),
    lookUp('file.user_to_uid', 'user', async (name) => (await host().user(name))?.uid),
    lookUp('file.group_to_gid', 'group', async (name) => (await host().group(name))?.gid),
    lookUp('file.uid_to_user', 'uid', async (uid) => (await host().user(uid))?.name ?? Number(uid)),
    lookUp('file.gid_to_group', 'gid', async (gid) => (await host().group(gid))?.name ?? Number(gid)),
  ];
}
