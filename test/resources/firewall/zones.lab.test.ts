import { beforeAll, expect, test } from 'vitest';
import { startHost } from '../../lab/index.js';
import { stageOn } from '../../survival/stage.js';

let host, stage;
beforeAll(async () => {
  host = await startHost('firewalls');
  stage = stageOn(host, { connect_timeout: '2s' });
});

const zone = (args: object) => ({ 'firewalld.present': args });

test('without firewalld, the step names the package, and a plan that starts it does not fail', async () => {
  expect((await stage.apply({ public: zone({}) })).steps.public.comment).toContain('the package firewalld');
  const { steps } = await stage.apply({ firewalld: 'service.running', public: zone({}) }, '--dry-run');
  expect(steps.public).toMatchObject({ status: 'changed', uncertain: true });
});

test("a new zone gets Salt's settings, and firewall.rule finds it by the default route", async () => {
  host.sh('systemctl start firewalld && ip route add default dev eth0');
  const states = {
    office: zone({
      services: ['ssh'],
      interfaces: ['eth0'],
      masquerade: true,
      block_icmp: ['timestamp-request'],
      port_fwd: ['80:8080:tcp'],
      rich_rules: ["rule port protocol=tcp port='9' source address=10.9.0.0/16 family=ipv4 accept"],
    }),
    web: { 'firewall.rule': { port: 443 } },
  };
  const { steps, statuses } = await stage.apply(states);
  expect(statuses, JSON.stringify(steps)).toEqual({ office: 'changed', web: 'changed' });
  const listing = host.sh('firewall-cmd --zone=office --list-all');
  for (const text of ['ports: 443/tcp', 'masquerade: yes', 'toport=8080', '10.9.0.0/16', 'timestamp-request'])
    expect(listing).toContain(text);
});

test('pruning the service ssh is reverted, and pruning ports is not', async () => {
  const closing = await stage.apply({
    office: zone({ prune_services: true, revert_unless_reachable: '2s' }),
  });
  expect(closing.steps.office.comment).toMatch(/^The host reverted the change.*\nBefore that.*$/);
  const { steps } = await stage.apply({ office: zone({ services: ['ssh'], prune_ports: true }) });
  expect(steps.office).toMatchObject({ status: 'changed' });
  expect(steps.office.changes).toEqual({ 'port 443/tcp': { old: 'present', new: null } });
});
