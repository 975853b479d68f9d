// The service that loads tssh's nftables table at boot. The distribution's own service is left alone, because its
// file usually begins by deleting every table, Docker's too.
import type { Host } from '../../../platform/api/host.js';
import type { Operation } from '../../../platform/api/operation.js';
import { HostError } from '../../../platform/api/probe.js';
import { editFile } from '../../files/edit/index.js';
import { NO_EDIT, startAtBoot, type Edit } from './firewall.js';
import initScript from './init-script.sh';

export const TABLE_FILE = '/etc/tssh/firewall.nft';

const SERVICE = 'tssh-firewall';

const UNIT = `[Unit]
Description=The firewall rules of tssh
DefaultDependencies=no
Wants=network-pre.target
Before=network-pre.target
After=local-fs.target nftables.service

[Service]
Type=oneshot
RemainAfterExit=yes
ExecStart=nft -f ${TABLE_FILE}

[Install]
WantedBy=sysinit.target
`;

/** A start or reload of nftables.service would otherwise leave the host without the table. */
const DROP_IN = `[Service]
ExecStartPost=-nft -f ${TABLE_FILE}
ExecReload=-nft -f ${TABLE_FILE}
`;

const OPENRC_SCRIPT = `#!/sbin/openrc-run
description="The firewall rules of tssh"
depend() {
	after nftables
	before net networking ssh sshd
}
start() {
	nft -f ${TABLE_FILE}
}
`;

export function serviceFilesOf({ facts }: Host): { name: string; text: string; mode: number }[] {
  if (facts.init !== 'systemd')
    return [
      {
        name: `/etc/init.d/${SERVICE}`,
        text: facts.init === 'openrc' ? OPENRC_SCRIPT : initScript,
        mode: 0o755,
      },
    ];
  return [
    { name: `/etc/systemd/system/${SERVICE}.service`, text: UNIT, mode: 0o644 },
    { name: '/etc/systemd/system/nftables.service.d/tssh.conf', text: DROP_IN, mode: 0o644 },
  ];
}

/** The operations that give a file of tssh's own this text. */
export async function writing(
  host: Host,
  name: string,
  text: string,
  mode: number,
): Promise<readonly Operation[]> {
  const options = { name, mode, makedirs: true, dir_mode: 0o755, show_changes: false };
  const verdict = await editFile(host, { ...options, ifMissing: 'create' }, () => text);
  if (verdict.kind === 'cannot') throw new HostError(verdict.because);
  return verdict.kind === 'change' ? verdict.operations : [];
}

export async function loadAtBoot(host: Host): Promise<Edit> {
  const [writes, enabling] = await Promise.all([
    Promise.all(serviceFilesOf(host).map(({ name, text, mode }) => writing(host, name, text, mode))),
    startAtBoot(host, SERVICE),
  ]);
  const operations = [...writes.flat(), ...enabling.operations];
  return operations.length === 0
    ? NO_EDIT
    : { changes: { [SERVICE]: { old: null, new: 'loads the rules at boot' } }, operations };
}
