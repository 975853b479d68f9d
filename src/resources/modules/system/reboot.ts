import { z } from 'zod';
import type { Host } from '../../../platform/api/host.js';
import { plainText } from '../../api/arguments.js';
import { defineState } from '../../api/state.js';
import { ownsNothing } from '../../api/things.js';
import { change, failed, failureOf, succeeded, type Verdict } from '../../api/verdict.js';

function reboot(_: unknown, host: Host): Promise<Verdict> {
  const changes = { rebooted: true };
  const { kernel } = host.facts;
  // BSD's "reboot" does not stop the services first.
  const posix = kernel === 'Linux' ? ['reboot'] : ['shutdown', '-r', 'now'];
  const command = kernel === 'Windows' ? ['shutdown', '/r', '/t', '0'] : posix;
  return Promise.resolve(
    change({
      todo: 'reboot the host',
      done: 'rebooted the host',
      changes,
      operations: [{ kind: 'run', command, reboots: true }],
      coversReaction: true,
      after(_host, results) {
        const failure = failureOf(results);
        return Promise.resolve(
          failure === undefined ? succeeded('rebooted the host', changes) : failed(failure),
        );
      },
    }),
  );
}

export const systemReboot = defineState({
  name: 'system.reboot',
  summary:
    'Reboots the host, waits for it (10 minutes, or the `timeout`), reads its facts again and goes on. ' +
    'It does so on every run unless a guard or `onchanges` stops it.',
  example:
    'use the new kernel:\n  system.reboot:\n    - onlyif: test -e /run/reboot-required\n    - timeout: 15m\n',
  platforms: ['posix'],
  effects: 'commands',
  owns: ownsNothing,
  reboots: true,
  schema: z.strictObject({ name: plainText.describe('Only a label.') }),
  check: reboot,
  react: reboot,
});
