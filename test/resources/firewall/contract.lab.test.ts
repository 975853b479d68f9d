// What the firewall functions promise on nftables, ufw and firewalld alike, judged by packets from a second host.
import { readFileSync } from 'node:fs';
import { beforeAll, describe, expect, test } from 'vitest';
import { startHost } from '../../lab/index.js';
import { stageOn } from '../../survival/stage.js';

const PACKETS = readFileSync(new URL('packets.py', import.meta.url));
const SOURCES = { friend: '10.88.1.1', stranger: '10.88.2.1', friend6: 'fd88::1:1', stranger6: 'fd88::2:1' };

/** How each firewall is made active, with everything allowed. */
const FIREWALLS = {
  nftables: 'nft add table ip other',
  ufw: 'ufw default allow incoming && ufw --force enable',
  firewalld: 'firewall-offline-cmd --zone=public --set-target=ACCEPT && systemctl start firewalld',
};

const rule = (args: object) => ({ 'firewall.rule': args });
const STATES = {
  ssh: rule({ port: 22 }),
  web: rule({ port: '8000-8001' }),
  database: rule({ port: 5432, from: ['10.88.1.7/24', 'FD88:0::1:1/128'] }),
  names: rule({ port: 53, protocol: 'udp' }),
  banned: rule({ port: 8001, from: SOURCES.stranger, action: 'deny' }),
  firewall: { 'firewall.enabled': { incoming: 'deny' } },
};
const all = (states: object, status: string) =>
  Object.fromEntries(Object.keys(states).map((id) => [id, status]));

function addAddresses(host, addresses: string[]) {
  host.write('/srv/packets.py', PACKETS);
  for (const address of addresses)
    host.sh(`ip address add ${address}/${address.includes(':') ? '64 nodad' : '16'} dev eth0`);
}

let client;
beforeAll(async () => {
  client = await startHost('firewalls');
  addAddresses(client, Object.values(SOURCES));
});

describe.each(Object.keys(FIREWALLS))('%s', (firewall) => {
  const number = Object.keys(FIREWALLS).indexOf(firewall) + 1;
  const [ipv4, ipv6] = [`10.88.0.${number}`, `fd88::${number}`];
  // firewalld's default rejects, and by IPv6 a sender learns that only at its second try.
  const closed = firewall === 'firewalld' ? expect.stringMatching(/rejected|dropped/) : 'dropped';
  const FILTERED = {
    '8000/tcp stranger': 'open',
    '8000/tcp stranger6': 'open',
    '8001/tcp friend': 'open',
    '8001/tcp stranger': 'dropped',
    '5432/tcp friend': 'open',
    '5432/tcp friend6': 'open',
    '5432/tcp stranger': closed,
    '5432/tcp stranger6': closed,
    '53/udp stranger': 'open',
    '53/udp stranger6': 'open',
    '53/tcp friend': closed,
  };
  let host, stage;

  function serve() {
    host.sh('systemd-run --quiet python3 /srv/packets.py serve 53 5432 8000 8001');
    // Without this, IPv6 would work even if the firewall dropped the search for neighbours.
    for (const each of [host, client]) each.sh('ip -6 neighbour flush dev eth0');
  }

  /** It polls because the server may not listen yet, and because a kernel limits the rate of its rejections. */
  async function expectPackets(fates: Record<string, string>) {
    const packets = Object.keys(fates).map((key) => {
      const [port, source] = key.split(' ');
      return `'${port} ${SOURCES[source]} ${source.endsWith('6') ? ipv6 : ipv4}'`;
    });
    const send = () => JSON.parse(client.sh(`python3 /srv/packets.py send ${packets.join(' ')}`));
    const named = (results) => Object.fromEntries(Object.keys(fates).map((key, i) => [key, results[i]]));
    await expect.poll(() => named(send()), { timeout: 15_000 }).toEqual(fates);
  }

  beforeAll(async () => {
    host = await startHost('firewalls');
    addAddresses(host, [ipv4, ipv6]);
    host.sh(FIREWALLS[firewall]);
    stage = stageOn(host, { connect_timeout: '2s' });
    serve();
  });

  test('a plan filters nothing, an apply filters, and a second one only reads', async () => {
    expect((await stage.apply(STATES, '--dry-run')).statuses).toEqual(all(STATES, 'changed'));
    await expectPackets(all(FILTERED, 'open'));
    const { statuses, steps } = await stage.apply(STATES);
    expect(statuses, JSON.stringify(steps)).toEqual(all(STATES, 'changed'));
    expect(steps.database.comment).toContain(firewall);
    expect(steps.database.changes).toEqual({
      '5432/tcp from 10.88.1.0/24': { old: null, new: 'allow' },
      '5432/tcp from fd88::1:1': { old: null, new: 'allow' },
    });
    await expectPackets(FILTERED);
    const [again, one] = [await stage.apply(STATES), await stage.apply({ firewall: STATES.firewall })];
    expect([again.statuses, again.report.roundTrips]).toEqual([all(STATES, 'ok'), one.report.roundTrips]);
  });

  if (firewall === 'nftables')
    test('other tables stay, and its own outlasts nftables.service', async () => {
      expect(host.sh('nft list tables')).toContain('table ip other');
      for (const verb of ['start', 'reload', 'restart']) {
        host.sh(`systemctl ${verb} nftables`);
        expect(host.sh('nft list tables'), verb).toContain('inet tssh');
      }
      for (const edit of ['insert rule inet tssh input accept', 'add table inet tssh { flags dormant; }']) {
        host.sh(`nft '${edit}'`);
        expect((await stage.apply(STATES)).statuses).toEqual({ ...all(STATES, 'ok'), firewall: 'changed' });
        await expectPackets(FILTERED);
      }
    });

  if (firewall === 'ufw')
    test('a rule made by hand does not hide one that denies, and ufw is understood in Czech', async () => {
      // Ubuntu's language packs install ufw's translations, and its installer sets LANGUAGE.
      host.sh(`ufw prepend allow from 10.88.2.0/24 to any port 8001; echo LANGUAGE=cs >>/etc/environment
        install -D /usr/share/ufw/messages/cs.mo /usr/share/locale/cs/LC_MESSAGES/ufw.mo`);
      expect(host.sh('LC_ALL=C LANGUAGE=cs ufw status')).toContain('Stav: aktivní');
      const { statuses, steps } = await stage.apply({
        banned: STATES.banned,
        language: { 'cmd.run': { name: 'test "$LANGUAGE" = cs' } },
      });
      expect(statuses).toEqual({ banned: 'changed', language: 'changed' });
      expect(steps.banned.comment).toBe('added the rule to ufw');
      await expectPackets({ '8001/tcp stranger': 'dropped' });
      host.sh('ufw delete allow from 10.88.2.0/24 to any port 8001');
    });

  if (firewall === 'ufw')
    test('a ufw that cannot be read is not taken for an inactive one', async () => {
      host.sh('mv /etc/default/ufw /srv/ufw');
      const { steps } = await stage.apply({ ssh: STATES.ssh });
      host.sh('mv /srv/ufw /etc/default/ufw');
      expect(steps.ssh.comment).toContain('"ufw status" failed');
    });

  test('the rules are back after a reboot', async () => {
    const bootId = () => host.trySh('cat /proc/sys/kernel/random/boot_id').stdout;
    const before = bootId();
    // A lab host keeps its network namespace, so the rules must be deleted as a real reboot would.
    host.trySh('nft flush ruleset; systemctl reboot');
    await expect.poll(bootId, { timeout: 60_000 }).not.toMatch(new RegExp(`^(?:${before})?$`));
    await host.ready();
    serve();
    await expectPackets(FILTERED);
  });

  test('a change that closes SSH is reverted, with its neighbours', async () => {
    const timer = { revert_unless_reachable: '3s' };
    const { steps, statuses } = await stage.apply({
      names: { 'firewall.absent': { port: 53, protocol: 'udp', ...timer } },
      ssh: rule({ port: 22, action: 'deny', ...timer }),
    });
    expect(statuses).toEqual({ names: 'failed', ssh: 'failed' });
    expect(steps.ssh.comment).toMatch(/^The host reverted the change.*\nBefore that.*$/);
    expect((await stage.apply(STATES)).statuses).toEqual(all(STATES, 'ok'));
  });

  test('a rule changes its action or goes, and a disabled firewall filters nothing', async () => {
    const states = {
      banned: rule({ port: 8001, from: SOURCES.stranger, action: 'reject' }),
      database: { 'firewall.absent': { port: 5432, from: SOURCES.friend6 } },
    };
    const { steps, statuses } = await stage.apply({
      ...states,
      inRange: { 'firewall.absent': { port: 8000 } },
    });
    expect(statuses).toEqual({ ...all(states, 'changed'), inRange: 'ok' });
    expect(steps.banned.changes).toEqual({ '8001/tcp from 10.88.2.1': { old: 'deny', new: 'reject' } });
    await expectPackets({
      '8000/tcp stranger': 'open',
      '8001/tcp stranger': 'rejected',
      '5432/tcp friend6': closed,
      '5432/tcp friend': 'open',
    });
    expect((await stage.apply({ off: 'firewall.disabled' })).statuses).toEqual({ off: 'changed' });
    await expectPackets(all(FILTERED, 'open'));
    await host.stop();
  });
});
