import { posix as paths } from 'node:path';
import type { Platform } from '../platform.js';
import { group, user } from './account-probes.js';
import { accountManager } from './accounts/index.js';
import { describe } from './describe.js';
import { below, bytes, entry, hash, piece } from './file-probes.js';
import { inspect, program } from './inspection.js';
import { packageManager } from './packages/index.js';
import { query } from './query.js';
import { services } from './services/index.js';

export const posix: Platform = {
  name: 'posix',
  paths,
  newline: '\n',
  files: { entry, hash, bytes, below },
  piece,
  accounts: { user, group },
  accountManager,
  query,
  program,
  inspect,
  hostsFile: () => '/etc/hosts',
  describe,
  packages: packageManager,
  services,
};
