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
  'under %s, the table is back after a reboot',
  async (kind) => {
    const host = await startHost(kind);
    const { apply } = stageOn(host);
    const states = { ssh: { 'firewall.rule': { port: 22 } }, firewall: 'firewall.enabled' };
    expect((await apply(states)).steps.ssh.comment).toContain('Install the package nftables');
    host.sh('tar -x --skip-old-files -C /', { input: nft });
    const { steps, statuses } = await apply(states);
    expect(statuses, JSON.stringify(steps)).toEqual({ ssh: 'changed', firewall: 'changed' });
    const bootId = () => host.trySh('cat /proc/sys/kernel/random/boot_id').stdout;
    const before = bootId();
    // A lab host keeps its network namespace, so the rules must be deleted as a real reboot would.
    // Its interface must stay up, since no script of the host brings that up again.
    host.trySh('nft flush ruleset; echo NETDOWN=no >/etc/default/halt; setsid reboot >/dev/null 2>&1 &');
    await expect.poll(bootId, { timeout: 45_000 }).not.toMatch(new RegExp(`^(?:${before})?$`));
    await host.ready();
    expect(host.sh('nft list tables')).toBe('table inet tssh\n');
    expect((await apply(states)).statuses).toEqual({ ssh: 'ok', firewall: 'ok' });
  },
  60_000,
);
