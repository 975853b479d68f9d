import { cannot, change, defineState, right, z } from 'tssh';

export default defineState({
  name: 'gitconfig.set',
  summary: 'A git configuration file gives a key this value.',
  example: 'user.name: { gitconfig.set: { file: /etc/gitconfig, value: deploy } }',
  platforms: ['posix'],
  schema: z.strictObject({
    name: z.string().describe('The key.'),
    value: z.string().describe('Its value.'),
    file: z.string().default('/etc/gitconfig').describe('The file.'),
  }),
  async check({ name, value, file }, host) {
    const git = ['git', 'config', '--file', file];
    const { exitCode, stdout, stderr } = await host.query([...git, '--null', '--get', '--', name]);
    if (exitCode !== 0 && exitCode !== 1) return cannot(`git could not read ${file}: ${stderr}`);
    const old = exitCode === 0 ? stdout.slice(0, -1) : null;
    if (old === value) return right(`it is ${value}`);
    return change({
      todo: `set it to ${value}`,
      done: `set it to ${value}`,
      changes: { [name]: { old, new: value } },
      operations: [{ kind: 'run', command: [...git, '--', name, value] }],
    });
  },
});
