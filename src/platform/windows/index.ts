import { win32 as paths } from 'node:path';
import { describerWith } from '../shell/describe.js';
import type { Platform } from '../api/platform.js';
import { HostError, type Probe } from '../api/probe.js';
import { below, bytes, entry, foldPath, hash, head, mounts, piece } from './files/file-probes.js';
import { inspect, program, query } from './commands/inspection.js';
import { routine } from './commands/launch.js';
import { quoteArgument } from './quote.js';
import { registry } from './registry.js';
import { services } from './services.js';

const lacking = (what: string) => (): never => {
  throw new HostError(`tssh does not manage ${what} on Windows.`);
};

const account: Probe<never> = { script: () => '', parse: lacking('accounts') };

/** `systemRoot` is where the host has Windows, mostly C:\Windows. */
export const windowsIn = (systemRoot: string): Platform => ({
  name: 'windows',
  paths,
  foldPath,
  newline: '\r\n',
  files: { entry, hash, bytes, head, below, mounts },
  piece,
  accounts: { user: account, group: account },
  bearsOnAccounts: () => false,
  accountManager: lacking('accounts'),
  query,
  program,
  inspect,
  hostsFile: () => paths.join(systemRoot, 'System32/drivers/etc/hosts'),
  describe: describerWith({ quote: quoteArgument, hasAttributes: false }),
  packages: lacking('packages'),
  services,
  registry,
  touch: (path, { atime, mtime }) => [
    routine(`touch ${path}`, 'Set-Times', path, String(atime ?? ''), String(mtime ?? '')),
  ],
});
