import { execFile } from 'node:child_process';
import { isMissingFile, systemReason } from '../../input/system-error.js';
import { ConnectionError } from '../transport.js';

/** The output of `ssh -G`: the values of each keyword, by its name in lower case. */
export type EffectiveConfig = ReadonlyMap<string, readonly string[]>;

/** The timeout is generous, because a `Match exec` runs the user's own commands. */
const TIMEOUT_MS = 30_000;

export function readEffectiveConfig(options: readonly string[], alias: string): Promise<EffectiveConfig> {
  return new Promise((resolve, reject) => {
    execFile(
      'ssh',
      ['-G', '-T', ...options, '--', alias],
      { timeout: TIMEOUT_MS },
      (error, stdout, stderr) => {
        if (!error) resolve(parseEffectiveConfig(stdout));
        else if (isMissingFile(error)) reject(unusableConfig('there is no ssh program to read it'));
        else if (error.killed) reject(unusableConfig(`ssh -G did not end in ${TIMEOUT_MS / 1000} s`));
        else reject(unusableConfig(stderr.trim().replace(/\r/g, '') || systemReason(error)));
      },
    ).stdin?.end();
  });
}

export const unusableConfig = (reason: string): ConnectionError =>
  new ConnectionError(
    'ssh-config-unusable',
    `The SSH configuration cannot be used: ${reason}. Mend that, or set ssh_config to another file or to none.`,
  );

function parseEffectiveConfig(output: string): EffectiveConfig {
  const config = new Map<string, string[]>();
  for (const [, keyword = '', value = ''] of output.matchAll(/^(\w+) (.*)$/gm)) {
    config.set(keyword, [...(config.get(keyword) ?? []), value]);
  }
  return config;
}
