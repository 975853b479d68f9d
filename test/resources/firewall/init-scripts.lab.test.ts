import { beforeAll, expect, test } from 'vitest';
import { startHost } from '../../lab/index.js';
import { stageOn } from '../../survival/stage.js';

let nft;
beforeAll(async () => {
  const donor = await startHost('firewalls');
  donor.sh(
    `tar -chf /srv/nft.tar /usr/sbin/nft $(ldd /usr/sbin/nft | grep -o '/lib/[^ ]*' | sed 's/^/\\/usr/') 2>&1`,
  );
  nft = donor.read('/srv/nft.tar');
  await donor.stop();
});

test.each(['sysvinit', 'openrc'])(
  'under %s, a service of the default runlevel loads the table',
  async (kind) => {
    const host = await startHost(kind);
    const { apply } = stageOn(host);
    const states = { ssh: { 'firewall.rule': { port: 22 } }, firewall: 'firewall.enabled' };
    expect((await apply(states)).steps.ssh.comment).toContain('Install the package nftables');
    host.sh('tar -x --skip-old-files -C /', { input: nft });
    const { steps, statuses } = await apply(states);
    expect(statuses, JSON.stringify(steps)).toEqual({ ssh: 'changed', firewall: 'changed' });
    // In place of a reboot, the test runs what the default runlevel links to.
    host.sh('nft flush ruleset');
    host.sh(
      kind === 'openrc' ? '/etc/runlevels/default/tssh-firewall start' : '/etc/rc2.d/S??tssh-firewall start',
    );
    expect(host.sh('nft list tables')).toBe('table inet tssh\n');
    expect((await apply(states)).statuses).toEqual({ ssh: 'ok', firewall: 'ok' });
  },
  60_000,
);
