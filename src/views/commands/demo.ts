import { BLANK, bold, dim, toned, type Line } from '../text/line.js';

export function demoOpening(dir: string, hosts: readonly string[]): Line[] {
  return [
    [bold('tssh demo'), `: SSH servers for ${hosts.join(', ')} are running on loopback.`],
    [dim(`Their files, and a copy of the example project, are in ${dir}`)],
  ];
}

export function demoHeading(number: number, of: number, description: string, command: string): Line[] {
  return [BLANK, [toned('cyan', `[${number}/${of}] `), bold(description)], [dim('$ '), command]];
}

export const DEMO_ENDING: readonly Line[] = [
  BLANK,
  ['All three runs went as told. To try it yourself: ', bold('tssh demo --keep')],
];

/** Tells the user how to try the servers of `demo --keep`. `dir` and `program` must be shell-quoted already. */
export function demoInvitation(dir: string, program: string): Line[] {
  return [
    BLANK,
    [bold('The servers are still up.'), ' In another terminal:'],
    BLANK,
    [`  cd ${dir}`],
    ["  tssh apply 'web*'"],
    BLANK,
    [dim(`If tssh is not on your PATH, type this in its place: ${program}`)],
    ['Ctrl-C here stops the servers and removes that folder.'],
  ];
}
