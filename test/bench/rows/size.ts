import { execFileSync } from 'node:child_process';
import { startHost, startRelay } from '../../lab/index.js';
import { timedOn } from '../logins.js';
import { printFigures } from '../report.js';
import { race, timed, type Runs } from '../timing.js';
import { sshOptions } from '../tools/openssh.js';
import { tsshOn } from '../tools/tssh.js';

const TOP = { 'states/top.yaml': "'*': [main]\n" };

export async function largeFile(runs: Runs) {
  const host = await startHost('python');
  const login = host.settings();
  const apply = tsshOn(
    { web1: login },
    { ...TOP, 'states/main.yaml': '/srv/large: { file.managed: { source: large } }\n' },
  )('apply', '*');
  const { cwd } = apply;
  const hash = execFileSync('sh', ['-c', 'head -c 1G /dev/urandom | tee states/large | sha256sum'], {
    cwd,
  }).toString();
  const copy = [
    'sh',
    '-c',
    `scp ${sshOptions(login)} states/large ${login.host}:/srv/large && sha256sum states/large`,
  ];
  const entry = (name: string, argv: string[]) => ({
    name,
    runs: runs.large,
    async run() {
      const sample = await timedOn([host], { argv, cwd });
      if (host.sh('sha256sum </srv/large && rm /srv/large') !== hash)
        throw new Error(`${name} left other bytes.`);
      return sample;
    },
  });
  await race('A file of 1 GB', [entry('scp, then sha256sum', copy), entry('tssh', apply.argv)]);
}

export async function largeTree(runs: Runs) {
  const host = await startHost('python');
  const relay = await startRelay(host);
  const files = Array.from({ length: 5000 }, (_, index) => [
    `states/tree/${index % 50}/${index}.txt`,
    `file ${index}\n`.repeat(100),
  ]);
  const state = '/srv/tree: { file.recurse: { source: tree } }\n';
  const apply = tsshOn(
    { web1: relay.settings() },
    { ...TOP, 'states/main.yaml': state, ...Object.fromEntries(files) },
  )('apply', '*', '--json');
  host.sh('tar -x -C /srv', {
    input: execFileSync('tar', ['-c', '-C', `${apply.cwd}/states`, 'tree'], { maxBuffer: Infinity }),
  });
  const contents = () => host.sh('find /srv/tree -type f -exec sha256sum {} + | sort | sha256sum');
  const right = contents();

  const login = relay.settings();
  const rsync = {
    argv: ['rsync', '-rc', `--rsh=ssh ${sshOptions(login)}`, 'states/tree/', `${login.host}:/srv/tree/`],
    cwd: apply.cwd,
  };
  const entry = (name: string, damage: string, command = apply) => ({
    name,
    runs: runs.large,
    async run() {
      host.sh(damage);
      const before = relay.bytes('up');
      const sample = await timedOn([host], command);
      if (contents() !== right) throw new Error(`The tree is wrong after "${name}".`);
      const trips =
        command === apply ? `${JSON.parse(sample.output()).hosts.web1.roundTrips} round trips, ` : '';
      return { ...sample, note: `${trips}${Math.round((relay.bytes('up') - before) / 1024)} KB sent` };
    },
  });
  const damage500 = 'for file in /srv/tree/[1-5]/*; do echo other >"$file"; done';
  const results = await race('`file.recurse` of 5,000 files of 1 KB', [
    entry('Already right', ':'),
    entry('One differs', 'echo other >/srv/tree/7/7.txt'),
    entry('500 differ', damage500),
    entry('500 differ, by `rsync -c`', damage500, rsync),
    entry('First copy', 'rm -r /srv/tree'),
  ]);
  const times = (name: string) => results['500 differ'].seconds / results[name].seconds;
  printFigures('500 of 5,000 files replaced', [
    ['Times the run in which none differs', times('Already right'), '×', { atMost: 2.5 }],
    ['Times `rsync -c`', times('500 differ, by `rsync -c`'), '×', { atMost: 2 }],
  ]);
}

export async function largeOutput(runs: Runs) {
  const host = await startHost('python');
  const tssh = tsshOn({ web1: host.settings() }, TOP);
  const entry = (megabytes: number, ...flags: string[]) => ({
    name: [`${megabytes} MB`, ...flags].join(' '),
    runs: runs.large,
    async run() {
      const lines = megabytes * 10_000;
      const { argv, ...place } = tssh(
        'run',
        '*',
        '--stream',
        ...flags,
        '--',
        `yes ${'0'.repeat(98)}@ | head -n ${lines}`,
      );
      const reader = `"$@" | { sleep 5; grep -v step-finished | grep -o '@\\($\\|\\\\n\\)' | wc -l; }`;
      const sample = await timed({ ...place, argv: ['sh', '-c', reader, 'sh', ...argv] });
      if (Number(sample.output()) !== lines)
        throw new Error(`Of ${lines} lines, these came: ${sample.output()}`);
      return sample;
    },
  });
  await race('run --stream, reader pauses for 5 s', [entry(10), entry(100), entry(100, '--events', '-')]);
}
