import { posix as paths } from 'node:path';
import { describerWith } from '../shell/describe.js';
import type { Platform } from '../api/platform.js';
import { HostError } from '../api/probe.js';
import { bearsOnAccounts, group, user } from './accounts/account-probes.js';
import { accountManager } from './accounts/index.js';
import { below, bytes, entry, hash, head, mounts, piece } from './files/file-probes.js';
import { inspect, program } from './commands/inspection.js';
import { packageManager } from './packages/index.js';
import { query } from './commands/query.js';
import { quote } from './quote.js';
import { services } from './services/index.js';
import { touch } from './files/touch.js';

export const posix: Platform = {
  name: 'posix',
  paths,
  foldPath: (path) => path,
  newline: '\n',
  files: { entry, hash, bytes, head, below, mounts },
  piece,
  accounts: { user, group },
  bearsOnAccounts,
  accountManager,
  query,
  program,
  inspect,
  hostsFile: () => '/etc/hosts',
  touch,
  describe: describerWith({ quote, hasAttributes: true }),
  packages: packageManager,
  services,
  registry() {
    throw new HostError('Only Windows has a registry.');
  },
};
