import type { Output } from './output.js';
import type { Line } from './text/line.js';

export const newKeyLines = (file: string, teamFile: string): Line[] => [
  [`Your key is in ${file}. Keep a copy of it: nothing else can decrypt your secrets.`],
  [`Its public half, for ${teamFile}:`],
];

/** Bare, as the age program reads it, or as an entry to paste into YAML. */
export function encryptedLines(armored: string, name: string | undefined): Line[] {
  const lines = armored.trimEnd().split('\n');
  if (name === undefined) return lines.map((line) => [line]);
  const key = /^[\w.-]+$/.test(name) ? name : JSON.stringify(name);
  return [[`${key}: !age |`], ...lines.map((line) => [`  ${line}`])];
}

/** Exactly these bytes, unless a person is reading. */
export async function printPlain(output: Output, plain: Buffer): Promise<void> {
  if (output.stream.isTTY)
    output.print(
      plain
        .toString()
        .trimEnd()
        .split(/\r?\n/)
        .map((line) => [line]),
    );
  else await new Promise((done) => output.stream.write(plain, done));
}
