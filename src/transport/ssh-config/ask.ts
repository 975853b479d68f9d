import { execFile } from 'node:child_process';
import { isMissingFile, systemReason } from '../../input/system-error.js';
import { ConnectionError } from '../transport.js';

/** What `ssh -G` prints: the values of each keyword, which is in lower case. */
export type Answer = ReadonlyMap<string, readonly string[]>;

/** A `Match exec` runs the user's own commands. */
const PATIENCE_MS = 30_000;

export function askSsh(options: readonly string[], alias: string): Promise<Answer> {
  return new Promise((resolve, reject) => {
    execFile(
      'ssh',
      ['-G', '-T', ...options, '--', alias],
      { timeout: PATIENCE_MS },
      (error, stdout, stderr) => {
        if (!error) resolve(answerOf(stdout));
        else if (isMissingFile(error)) reject(unusableConfig('there is no ssh program to read it'));
        else if (error.killed) reject(unusableConfig(`ssh -G did not end in ${PATIENCE_MS / 1000} s`));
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

function answerOf(output: string): Answer {
  const answer = new Map<string, string[]>();
  for (const [, keyword = '', value = ''] of output.matchAll(/^(\w+) (.*)$/gm)) {
    answer.set(keyword, [...(answer.get(keyword) ?? []), value]);
  }
  return answer;
}
