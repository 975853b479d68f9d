import type { Output } from '../output.js';
import type { Line } from '../text/line.js';

export const newKeyLines = (file: string, teamFile: string): Line[] => [
  [`Your key is in ${file}. Keep a copy of it: nothing else can decrypt your secrets.`],
  [`Its public half, for ${teamFile}:`],
];

/**
 * Formats an encrypted value: as a YAML entry to paste if `name` is given, and otherwise as age's armored text.
 */
export function encryptedLines(armored: string, name: string | undefined): Line[] {
  const lines = armored.trimEnd().split('\n');
  if (name === undefined) return lines.map((line) => [line]);
  const key = /^[\w.-]+$/.test(name) ? name : JSON.stringify(name);
  return [[`${key}: !age |`], ...lines.map((line) => [`  ${line}`])];
}

export const rekeyedLines = (files: Readonly<Record<string, number>>, recipients: number): Line[] => [
  ...Object.entries(files).map(([file, count]) => [`${file}: ${count}`]),
  [
    Object.keys(files).length === 0
      ? 'There is no !age value here.'
      : `These values are encrypted for ${recipients === 1 ? '1 recipient' : `${recipients} recipients`}. Change any that a removed recipient knew.`,
  ],
];

/**
 * Prints a decrypted value: byte for byte to a pipe or file, and with control characters escaped to a terminal.
 */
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
