import { dim, indent, toned, type Line } from '../text/line.js';

export const writtenLines = (files: readonly string[]): Line[] => files.map((file) => [dim('wrote '), file]);

/** What to try after `tssh init`. `folder` must be shell-quoted already, and is undefined for the current one. */
export function nextStepLines(folder: string | undefined): Line[] {
  const command = (text: string, purpose: string): Line => [
    toned('cyan', text.padEnd(22)),
    dim(`# ${purpose}`),
  ];
  return [
    ['Next:'],
    ...indent(2, [
      ...(folder === undefined ? [] : [[toned('cyan', `cd ${folder}`)]]),
      command('tssh plan localhost', 'what the example would write on this machine'),
      command('tssh apply localhost', 'write it'),
      command('tssh doc', 'the state functions'),
    ]),
    ['Then add your hosts to inventory/hosts.yaml.'],
  ];
}
