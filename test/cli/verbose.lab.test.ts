import { expect, test } from 'vitest';
import { sceneOn } from '../engine/scene.js';
import { startHost } from '../lab/index.js';

const host = await startHost('debian');

test.each(['ssh2', 'openssh'])(
  '-v tells of the login through %s and of each command, and -vv of requests',
  async (transport) => {
    const { project } = sceneOn(host, { transport });
    project.write(
      'states/main.yaml',
      `
/srv/${transport}: { file.managed: { contents: !env TOKEN } }
say: { cmd.run: { argv: [echo, !env TOKEN], unless: 'false' } }`,
    );
    const apply = (flag: string) =>
      project.tssh(['apply', 'web1', '--json', flag], { env: { TOKEN: "it's secret" } });
    const [more, less] = [await apply('-vv'), await apply('-v')];
    expect(less.json.hosts.web1.status).toBe('changed');
    expect(less.stderr).toMatch(
      new RegExp(
        `logging in: root@${host.address}.* with ${transport}[^]*host key.*SHA256:[^]*[Oo]ffering[^]*logged in[^]*` +
          'web1: test: false\nweb1: run: echo \\*{8}\n$',
      ),
    );
    expect(more.stderr).toMatch(new RegExp(`/srv/${transport}[^]*request \\d+: \\d+ bytes`));
    expect(more.stderr + less.stderr).not.toContain('s secret');
    expect(less.stderr).not.toContain('request');
  },
);
