import { beforeAll, expect, test } from 'vitest';
import { sceneOn } from '../../engine/scene.js';
import { startHost } from '../../lab/index.js';
import { failure, settle } from '../settle.js';

let host, apply, project, keys;
beforeAll(async () => {
  host = await startHost('debian');
  ({ apply, project } = sceneOn(host));
  keys = [0, 1, 2].map((n) =>
    host.sh(`ssh-keygen -q -t ed25519 -N '' -C key${n} -f /root/key${n}; cat /root/key${n}.pub`).trim(),
  );
});
const blob = (n) => keys[n].split(' ')[1];
const logIn = (n, user) =>
  host.trySh(
    `ssh -q -i /root/key${n} -o BatchMode=yes -o StrictHostKeyChecking=accept-new ${user}@127.0.0.1 id -un`,
  ).stdout;

test('a new user can log in with the key, under its options', async () => {
  project.write('states/team.pub', `# The team\r\n${keys[1]}\r\n`);
  const { steps } = await settle(
    apply,
    `
alpha: { user.present: { password: '*' } }
bare: { ssh_auth.present: { name: '${blob(0)}', user: alpha, options: [no-pty, 'command="echo \\"a b\\""'] } }
team: { ssh_auth.present: { user: alpha, source: team.pub } }
central: { ssh_auth.present: { name: '${keys[2]}', user: alpha, config: /etc/ssh/keys/%u } }
`,
  );
  expect([0, 1, 2].map((n) => logIn(n, 'alpha'))).toEqual(['a b\n', 'alpha\n', '']);
  expect(host.sh("cd /home/alpha; stat -c '%U %a' .ssh .ssh/authorized_keys /etc/ssh/keys/alpha")).toBe(
    'alpha 700\nalpha 600\nroot 644\n',
  );
  expect(Object.keys(steps.team.changes)).toEqual([host.sh('ssh-keygen -lf /root/key1').split(' ')[1]]);
});

test('a key is known by its bytes, and other lines stay', async () => {
  const file = '/home/plain/.ssh/authorized_keys';
  const others = `# ${keys[0]}\ncommand="echo ${keys[0]}" ${keys[2]}\nnonsense\n`;
  host.write(file, `${others}no-pty ${keys[0]}\nfrom="a b" ${keys[1]}\n${keys[1]} again\n${keys[0]} twice`);
  await settle(
    apply,
    `
kept: { ssh_auth.present: { name: '${blob(0)}', enc: ed25519, user: plain, options: restrict } }
gone: { ssh_auth.absent: { name: '${keys[1]}', user: plain } }
no-user: { ssh_auth.absent: { name: '${keys[1]}', user: missing } }
`,
  );
  expect(host.read(file).toString()).toBe(`${others}restrict ${keys[0]}\n`);
});

test("root writes through none of a user's links", async () => {
  host.sh(`
for name in to-file to-folder hard; do useradd -m $name; done
echo precious >/etc/precious
su to-file -c 'mkdir ~/.ssh; ln -s /etc/precious ~/.ssh/authorized_keys'
su to-folder -c 'ln -s /root/.ssh ~/.ssh'
mkdir /home/hard/.ssh; ln /etc/precious /home/hard/.ssh/authorized_keys`);
  const look = () => host.sh('cat /etc/precious /root/.ssh/authorized_keys; stat -c %U /etc/precious');
  const before = look();
  const step = (user) => `${user}: { ssh_auth.present: { name: '${keys[0]}', user: ${user} } }`;
  const { steps } = await apply(['to-file', 'to-folder', 'hard'].map(step).join('\n'));
  expect(Object.values(steps)).toMatchObject([failure('symlink'), failure('symlink'), failure('hard link')]);
  expect(look()).toBe(before);
});
