// ACLs, Apache and the host name, with the real tools.
import { beforeAll, expect, test } from 'vitest';
import { sceneOn } from '../../engine/scene.js';
import { startHost } from '../../lab/index.js';
import { failure, settle } from '../settle.js';

let host, apply;
beforeAll(async () => {
  host = await startHost('tools', { name: 'web1' });
  ({ apply } = sceneOn(host));
}, 120_000);

const named = (path: string) => host.sh(`getfacl -cpE ${path} | grep -E '(user|group):[^:]' | xargs`).trim();

test('ACL entries are set on a tree and not through its links, and only the named ones are removed', async () => {
  host.sh(`cd /srv; mkdir -p tree/sub; touch tree/text "tree/sub/new
line" outside one forced; install /dev/null tree/program; ln -s ../outside tree/link
    setfacl -m u:plain:rwx,u:deploy:rwx,g:adm:r,m::r one forced`);
  const { steps } = await settle(
    apply,
    `
guest: user.present
tree: { acl.present: { name: /srv/tree, acl_type: user, acl_name: guest, perms: rwX, recurse: true } }
later: { acl.list_present: { name: /srv/tree, acl_type: 'd:g', acl_names: [adm, 4242], perms: 5, recurse: true } }
/srv/one: { acl.list_absent: { acl_type: user, acl_names: [plain, nobody, nonesuch] } }
masked: { acl.present: { name: /srv/one, acl_type: user, acl_name: deploy, perms: rwx } }
/srv/forced: { acl.present: { acl_type: group, acl_name: adm, perms: rw, force: true } }
/srv/outside: { acl.present: { acl_type: other, perms: '---' } }
`,
  );
  expect(
    ['text', 'program', 'sub', 'sub/new*', 'link', '../one', '../forced'].map((path) =>
      named(`/srv/tree/${path}`),
    ),
  ).toEqual([
    'user:guest:rw-',
    'user:guest:rwx',
    'user:guest:rwx default:group:adm:r-x default:group:4242:r-x',
    'user:guest:rw-',
    '',
    'user:deploy:rwx group:adm:r--',
    'group:adm:rw-',
  ]);
  expect(host.sh('stat -c %a /srv/one /srv/outside')).toBe('644\n640\n');
  expect(steps.tree.comment).toBe('set user:guest to rwX on 5 paths');
  expect(steps.masked.comment).toContain('its mask');
  expect(Object.keys(steps['/srv/forced'].changes)).toEqual(['group:adm', 'user:1000', 'user:1001']);
});

test("Apache's sites, modules and configuration are switched, also right after their files are written", async () => {
  await settle(
    apply,
    `
/etc/apache2/sites-available/shop.conf: { file.managed: { contents: 'Define SHOP' } }
shop.conf: apache_site.enabled
000-default: apache_site.disabled
nonesuch: apache_site.disabled
proxy_http: apache_module.enabled
autoindex: { apache_module.disabled: { force: true } }
security: apache_conf.disabled
`,
  );
  const seen = host
    .sh('mkdir -p /run/apache2 /run/lock; apache2ctl -M -D DUMP_INCLUDES')
    .match(/shop|000-default|proxy\w*_module|autoindex|security/g);
  expect(seen.sort()).toEqual(['proxy_http_module', 'proxy_module', 'shop']);
});

test('a step that cannot be made right says why, and changes nothing', async () => {
  host.sh('echo "# mine" >/etc/apache2/sites-enabled/own.conf; touch /srv/file; a2enmod -q proxy_http');
  const { steps } = await apply(`
absent: apache_site.enabled
own: apache_site.disabled
proxy: apache_module.disabled
alias: apache_module.disabled
/missing: { acl.present: { acl_type: user, acl_name: plain, perms: r } }
/srv: { acl.present: { acl_type: group, acl_name: nonesuch, perms: r } }
/srv/file: { acl.present: { acl_type: 'default:user', acl_name: plain, perms: r } }
rm /usr/bin/getfacl.copy /usr/sbin/a2enconf -f; mv /usr/bin/getfacl /usr/bin/getfacl.copy: cmd.run
charset: apache_conf.enabled
/etc: { acl.absent: { acl_type: user, acl_name: plain } }
mv /usr/bin/getfacl.copy /usr/bin/getfacl: cmd.run
`);
  expect(steps).toMatchObject({
    absent: failure('sites-available/absent.conf does not exist'),
    own: failure('may be the only copy'),
    proxy: failure('proxy_http'),
    alias: failure('essential'),
    '/missing': failure('does not exist'),
    '/srv': failure('no group "nonesuch"'),
    '/srv/file': failure('not a directory'),
    charset: failure('Install apache2'),
    '/etc': failure('Install acl'),
  });
  host.sh('cd /etc/apache2; ls sites-enabled/own.conf mods-enabled/proxy.load mods-enabled/alias.load');
});

test('a host that is right takes as many round trips for eight of each step as for one', async () => {
  const stepsFor = (n: number) => `
acl${n}: { acl.present: { name: /srv/many${n}, acl_type: user, acl_name: plain, perms: r } }
many${n}: apache_site.enabled
`;
  const numbers = [...Array(8).keys()];
  host.sh(`for n in ${numbers.join(' ')}; do touch /srv/many$n /etc/apache2/sites-available/many$n.conf; done
    setfacl -m u:plain:r /srv/many*; a2ensite -q 'many*'`);
  const [one, eight] = [
    (await apply(stepsFor(0))).report,
    (await apply(numbers.map(stepsFor).join(''))).report,
  ];
  expect([one.status, eight.status, eight.roundTrips]).toEqual(['ok', 'ok', one.roundTrips]);
});

test('a prune removes the entries and links that tssh made, and leaves those that it found', async () => {
  const { apply } = sceneOn(host, { project: 'shop' });
  host.sh('touch /srv/pruned; setfacl -m u:deploy:r /srv/pruned');
  await apply(`
/srv/pruned: { acl.list_present: { acl_type: user, acl_names: [plain, deploy], perms: rw } }
rewrite: apache_module.enabled
mime: apache_module.enabled
`);
  const { statuses } = await apply('kept: test.nop', '--prune');
  expect(Object.values(statuses)).toEqual(['ok', 'changed', 'changed']);
  expect(named('/srv/pruned')).toBe('user:deploy:rw-');
  expect(host.sh('cd /etc/apache2/mods-enabled; ls | grep -e rewrite -e mime.load')).toBe('mime.load\n');
});

test('the host name is saved for the next boot, or set now and renamed in the hosts file', async () => {
  host.write('/etc/hosts', '127.0.0.1 localhost\n127.0.1.1\tweb1 # own\n10.0.0.2 web10\n');
  const names = () => host.sh('cat /etc/hostname; uname -n');
  const saved = await apply('name: { network.system: { hostname: interim } }');
  expect([saved.steps.name.comment, names()]).toEqual([
    'saved it in /etc/hostname for the next boot',
    'interim\nweb1\n',
  ]);
  await settle(apply, 'name: { network.system: { hostname: shop.internal, apply_hostname: true } }');
  expect(names()).toBe('shop.internal\nshop.internal\n');
  expect(host.sh('cat /etc/hosts')).toBe(
    '127.0.0.1 localhost\n127.0.1.1 shop.internal # own\n10.0.0.2 web10\n',
  );
});
