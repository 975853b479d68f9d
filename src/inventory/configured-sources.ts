import type { SettingSource } from './describe.js';
import type { HostRoute } from './route.js';
import type { Settings } from './settings.js';

/** Returns the settings that a host got from the SSH configuration, each with the line that set it. */
export function configuredSources(
  { login, configured }: HostRoute,
  stated: Settings,
): [string, SettingSource][] {
  if (!configured) return [];
  const { ssh } = configured;
  const keywords = {
    host: login.host !== (stated.host ?? login.name) && 'hostname',
    port: configured.port !== stated.port && 'port',
    user: configured.user !== stated.user && 'user',
    identity_file: !stated.identity_file && ssh.identityFiles && 'identityfile',
    known_hosts: !stated.known_hosts && 'userknownhostsfile',
    host_key_check: !stated.host_key_check && configured.hostKeyCheck && 'stricthostkeychecking',
    connect_timeout: !stated.connect_timeout && configured.connectTimeoutMs && 'connecttimeout',
    forward_agent: stated.forward_agent === undefined && configured.forwardAgent && 'forwardagent',
    jump: !stated.jump && login.via && 'proxyjump',
    proxy_command: login.proxyCommand && 'proxycommand',
  };
  return Object.entries(keywords).flatMap(([setting, keyword]): [string, SettingSource][] => {
    const place = keyword ? configured.placeOf(keyword) : undefined;
    if (place) return [[setting, { level: 'ssh_config', file: place.file, line: place.line }]];
    // `ssh -G` always lists known_hosts files, so those count only if a line sets them.
    return keyword && setting !== 'known_hosts' ? [[setting, { level: 'ssh_config' }]] : [];
  });
}
