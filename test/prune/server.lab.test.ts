import { expect, test } from 'vitest';
import { startHost } from '../lab/index.js';
import { sceneOf } from './scene.js';

test('a unit is stopped and removed, and a firewall rule goes while the others stay', async () => {
  const host = await startHost('server');
  host.sh('apt-get -qq update; apt-get -qq install nftables');
  const { run, prune } = sceneOf({ host });
  const firewall = 'ssh: { firewall.rule: { port: 22 } }\nfirewall: { firewall.enabled: { incoming: deny } }';
  const first = await run(`
app.service: { systemd.unit: { sections: { Service: { ExecStart: sleep 600 } } } }
app: service.running
web: { firewall.rule: { port: 8080 } }
${firewall}`);
  expect(first.status).toBe('changed');
  const look = () =>
    host.sh("systemctl is-active app; nft list ruleset | grep -ow '22\\|8080' | sort -u").split('\n');
  expect(look()).toEqual(['active', '22', '8080', '']);
  expect((await prune(`app: service.running\n${firewall}`, { dryRun: true })).left).toMatchObject({
    'app.service': 'the states still run or enable it',
  });
  expect(await prune(firewall)).toMatchObject({ status: 'changed', orphans: [] });
  expect(look()).toEqual(['inactive', '22', '']);
  expect(host.sh('ls /etc/systemd/system')).not.toContain('app.service');
});
