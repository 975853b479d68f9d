import type { Command, CommandOutput } from '../../api/operation.js';
import type { Identity } from '../../api/platform.js';
import type { Ask, Probe } from '../../api/probe.js';
import { call, callWith } from '../calls.js';
import { launchOf } from './launch.js';
import { eachKey, probeOf } from '../probing.js';

/** A step need not have a `timeout`, and a check that hangs would block the whole host. */
const TIMEOUT_MS = 120_000;

const outputProbe = (launch: (key: string) => string): Probe<CommandOutput> =>
  probeOf(
    eachKey((key) => call('Send-Output', launch(key), TIMEOUT_MS)),
    (stdout, stderr, code) => ({
      stdout: String(stdout),
      stderr: String(stderr),
      exitCode: Number(String(code)),
    }),
    3,
  );

/** Keyed by the result of `launchOf`. */
const inspection = outputProbe((launch) => launch);

export const query = outputProbe((key) => launchOf({ command: JSON.parse(key) as string[] }, { cwd: '.' }));

export const inspect = (
  ask: Ask,
  command: Command,
  { identity }: { identity: Identity },
): Promise<CommandOutput> => ask({ probe: inspection, key: launchOf(command, identity) });

export const program = probeOf(
  (names) => callWith('Send-Programs', names),
  (found) => found.length > 0,
);
