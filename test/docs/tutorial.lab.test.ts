import { expect, test } from 'vitest';
import { makeController } from '../lab/controller.js';
import { startHost } from '../lab/index.js';
import { readPage } from './markdown.js';

// The lab has no npm registry, so the page's `sh` block, which installs tssh, is left to test/packaging/.
const host = await startHost('scheduler', { name: 'web1' });
makeController(host, 'plain');

const page = readPage('tutorial.md').replaceAll('192.0.2.10', host.address);
const blocks = [...page.matchAll(/^```(\w+)\n([^]*?)^```/gm)].map(([, language, text]) => ({
  language,
  text,
}));

/** Hides what differs from run to run: job ids, durations, Debian's version of nginx, and the times and pids of log lines. */
const stable = (text: string) =>
  text
    .replace(/\d{8}-\d{6}-[\da-f]{4}/g, 'JOB')
    .replace(/\b\d+(\.\d+)? ?m?s\b/g, 'TIME')
    .replace(/\d{4}[-/]\d\d[-/]\d\d[ T][\d:]+/g, 'DATE')
    .replace(/\b\d+#\d+\b/g, 'PID')
    .replace(/(· installed nginx) \S+/, '$1')
    .replace(/ +/g, ' ')
    .trim();

/** The reader's shell, which remembers its folder and the last exit code between commands. */
const shell = { folder: '/home/plain', code: 0 };
function type(command: string, input = '') {
  host.write(
    '/tmp/typed',
    `cd ${shell.folder}; trap 'pwd >~/.folder' EXIT; exec 2>&1\n(exit ${shell.code})\n${command}`,
  );
  const { code, stdout } = host.trySh('chmod a+r /tmp/typed; su - plain -c "LANG=C.UTF-8 sh /tmp/typed"', {
    input,
  });
  Object.assign(shell, { code, folder: host.sh('cat ~plain/.folder').trim() });
  return stdout;
}

/** In the output that the page shows, a line `...` stands for any number of lines. */
function patternOf(shown: string) {
  const parts = stable(shown)
    .split(/^ ?\.\.\.\n/m)
    .map((part) => part.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&'));
  return new RegExp(`^${parts.join('(.*\n)*')}$`);
}

/** The page shows what stays on a terminal. Into a pipe, tssh also prints progress lines before that. */
const withoutProgress = (output: string) =>
  output.replace(/^(Applying to|Dry run on|Rolling back) [^]*?\n\n/, '');

function runConsole(text: string) {
  const entries = text.split(/^\$ /m).slice(1);
  for (const [index, entry] of entries.entries()) {
    const [command, ...shown] = entry.split('\n');
    const output = type(command);
    expect(stable(withoutProgress(output)), command).toMatch(patternOf(shown.join('\n')));
    // A command may fail only where the page goes on to show its exit code.
    if (!entries[index + 1]?.startsWith('echo $?')) expect(shell.code, command).toBe(0);
  }
}

/** Checks that cron accepts the crontab, and runs its job at once with the little environment that cron gives it. */
function runCrontab(text: string) {
  expect([type('crontab -', text), shell.code]).toEqual(['', 0]);
  type('crontab -r');
  const [, path, job] = /^(PATH=.*)\n(?:\S+ ){5}(.*)/.exec(text);
  host.sh('rm /var/www/html/index.html');
  expect(type(`cd; env -i HOME="$HOME" ${path} sh`, job)).toMatch(/web1 +changed/);
  expect([type(`env -i HOME="$HOME" ${path} sh`, job), shell.code]).toEqual(['', 0]);
}

test("the tutorial's files and commands, in order, give the output that it shows", () => {
  for (const { language, text } of blocks.filter((block) => block.language !== 'sh')) {
    if (language === 'console') runConsole(text);
    else if (language === 'crontab') runCrontab(text);
    else type(`cat >${/^# (\S+)\n/.exec(text)[1]}`, text);
  }
  expect(host.sh('systemctl is-active nginx; cat /etc/nginx/conf.d/site.conf')).toMatch(
    /^active\n[^]*size 16m;/,
  );
}, 240_000);
