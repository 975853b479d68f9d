import { describe } from 'vitest';
import { startHost } from '../../lab/index.js';
import { platformContract } from '../contract.js';

describe.each(['debian', 'debian13', 'uutils', 'bsd'])('on %s', (kind) => {
  platformContract(async () => {
    const host = await startHost(kind);
    host.sh('mkdir /srv/scratch');
    return {
      platform: 'posix',
      host,
      root: '/srv/scratch',
      commands: {
        talk: 'printf "%s\\n" "$WORD"; cat; basename "$PWD"; echo trouble >&2; exit 3',
        exit: (code) => `exit ${code}`,
        hang: 'sleep 600',
        paused: 'echo x >>count; echo begun; until [ -e go ]; do sleep 0.1; done; echo ended',
      },
    };
  });
});
