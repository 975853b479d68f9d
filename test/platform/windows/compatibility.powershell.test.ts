// Holds the scripts to what Windows PowerShell 5.1 has. The parser knows no object's type, so a member of an object
// passes if any listed type has it, and overloads are told apart only by their number of arguments.
import { readdirSync, readFileSync } from 'node:fs';
import { beforeAll, expect, test as anyTest } from 'vitest';
import { parse } from 'yaml';
import { commandFor } from '../../../src/platform/windows/session.js';
import { startHost } from '../../lab/index.js';
import { isReal } from './host.js';

// A real host is reached from outside the lab, which these tests need.
const test = anyTest.skipIf(isReal);

const SOURCE = new URL('../../../src/platform/windows/', import.meta.url);
const read = (name: string, folder: URL | string = import.meta.url) =>
  readFileSync(new URL(name, folder), 'utf8');

function allowedUses() {
  const { syntax, variables, commands, powershellMembers, types } = parse(read('powershell-5.1.yaml'));
  const words = (text) => text.split(' ').filter(Boolean);
  return new Set([
    ...words(syntax).map((kind) => `syntax ${kind}`),
    ...words(variables).map((name) => `variable ${name}`),
    ...words(powershellMembers).map((name) => `member ${name}`),
    ...Object.entries(commands).flatMap(([name, parameters]) => [
      `command ${name}`,
      ...words(parameters).map((parameter) => `command ${name} ${parameter}`),
    ]),
    ...Object.entries(types).flatMap(([type, members]) => [
      `type ${type}`,
      ...words(members).map((name) => (name.startsWith('::') ? `static ${type}${name}` : `member ${name}`)),
    ]),
  ]);
}

/** Scripts, and what the check must find in each. */
const SAMPLES = {
  '$a ? 1 : 2': 'syntax TernaryExpression',
  '$a ?? 1': 'syntax QuestionQuestion',
  '$a ??= 1': 'syntax QuestionQuestionEquals',
  '${a}?.Length': 'syntax ?.',
  'Sort-Object && Sort-Object': 'syntax PipelineChain',
  'Sort-Object &': 'syntax &',
  '"`e[0m"': 'syntax `e',
  '1u': 'syntax number 1u',
  'function f { clean {} }': 'syntax clean',
  'if ($a) {': 'syntax MissingEndCurlyBrace',
  $IsWindows: 'variable IsWindows',
  $input: 'variable input',
  'Join-String': 'command Join-String',
  'Sort-Object -Top 1': 'command Sort-Object -Top',
  '[IO.UnixFileMode]1': 'type IO.UnixFileMode',
  '[IO.File]::Move($a, $b, $true)': 'static IO.File::Move/3',
  '$start.ArgumentList': 'member ArgumentList',
  'if ($t.isCore) { $a.Kill($true) } else { $a.LinkTarget }': 'member LinkTarget',
  'if ($t.isCore) { $a ?? 1 }': 'syntax QuestionQuestion',
};

let uses: string[];
let refused: string[];
const names = readdirSync(SOURCE, { recursive: true, encoding: 'utf8' }).filter((name) =>
  name.endsWith('.ps1'),
);

beforeAll(async () => {
  const scripts = Object.fromEntries([
    ...names.map((name) => [name, read(name, SOURCE)]),
    ...Object.keys(SAMPLES).map((text, index) => [`sample${index}`, text]),
  ]);
  const host = await startHost('powershell');
  host.write('/tmp/list-uses.ps1', read('list-uses.ps1'));
  uses = host
    .sh('powershell.exe -NoProfile -File /tmp/list-uses.ps1', { input: JSON.stringify(scripts) })
    .trim()
    .split('\n');
  const allowed = allowedUses();
  refused = uses.filter((line) => !allowed.has(line.slice(line.indexOf(' ') + 1)));
});

test('the scripts use only what is listed for Windows PowerShell 5.1', () => {
  expect(uses.map((line) => line.split(':')[0])).toEqual(expect.arrayContaining(names));
  expect(refused.filter((line) => !line.startsWith('sample'))).toEqual([]);
});

test('the check refuses what only PowerShell 7 has', () => {
  expect(refused.filter((line) => line.startsWith('sample')).sort()).toEqual(
    Object.values(SAMPLES)
      .map((use, index) => `sample${index}:1 ${use}`)
      .sort(),
  );
});

test('the login command fits cmd.exe, and has nothing that a login shell would interpret', () => {
  const command = commandFor('powershell.exe');
  expect(`"c:\\windows\\system32\\cmd.exe" /c "${command}"`.length).toBeLessThan(8191);
  expect(command).toMatch(/^[\w .+/=-]+$/);
});
