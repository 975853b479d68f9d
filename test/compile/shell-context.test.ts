import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { openConstruct } from '../../src/compile/bind/shell-context.js';
import { quote } from '../../src/platform/posix/quote.js';

// In each command, @ stands for a quoted output.
const VALUE = `a  'b' "c" $(echo d) \`echo e\` \\ )\nE\n# f`;

test.each([
  'printf %s @',
  `true "it's" 'say "' \\' a#b $# \${#HOME} \${x:-"y"}; printf %s @`,
  'printf %s "$(printf %s @)"',
  'x=$(printf %s @); printf %s "$x"',
  ': "$(echo "a")" `echo b` $(( (1 << 2) + (3) )) "<<\'E\' "; printf %s @',
  "# it's a comment\nprintf %s @",
  "cat <<E >/dev/null\nit's\nE\ncat <<-'F' >/dev/null\n\t\"\n\tF\nprintf %s @",
  'printf %s @ <<E\ntext\nE\n',
  'case a in a) printf %s \\\n @;; esac',
])('an output may stand in %j, and real shells take it as text', (command) => {
  const [before, after] = command.split('@');
  expect(openConstruct(before)).toBeUndefined();
  for (const shell of ['sh', 'bash'])
    expect(spawnSync(shell, ['-c', before + quote(VALUE) + after], { encoding: 'utf8' }).stdout).toBe(VALUE);
});

test.each([
  'echo "',
  "echo '",
  'echo "$(echo "',
  'echo "$(echo "a" "',
  'echo "${x:-"',
  'echo "${x:-',
  'echo "$(case a in a) echo "',
  "echo $'\\' ",
  'echo `echo ',
  'echo $',
  'echo \\',
  'echo $(( (1 + (2)) + ',
  'echo $(( $(echo ',
  '(( ',
  'echo $[ a[1] + ',
  'true # ',
  'cat <<',
  'cat <<E\n',
  'cat <<E\n E\n',
  'cat <<E\na\\\nE\n',
  'cat <<E <<F\nE\n',
  'cat <<E"x"\nE\n',
])('an output may not follow %j', (before) => {
  expect(openConstruct(before)).toBeDefined();
});
