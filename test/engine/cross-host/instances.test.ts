import { expect, test } from 'vitest';
import { stackOf } from './stack.js';

const instances = (state: string, version = 1) => ({
  include: ['a', 'b'].map((as) => ({ state, as, with: { name: as, version: as === 'a' ? version : 1 } })),
});
const HEADER = 'params: { name: , version: }\n---\n';

function twoHosts(web: string) {
  const stack = stackOf({ ca: instances('cert'), web: instances('app') });
  stack.setState(
    'cert',
    `${HEADER}pem: { file.managed: { name: 'DIR/{{params.name}}.pem', contents: '{{params.name}}{{params.version}}' } }
text: { file.read: { name: 'DIR/{{params.name}}.pem', require: [pem] } }`,
  );
  stack.setState('app', HEADER + web);
  return stack;
}

test("a watch in an instance follows the other host's instance of that name, also across runs", async () => {
  const stack = twoHosts(
    "reload: { cmd.wait: { name: 'echo {{params.name}} >>DIR/log', watch: [{ hosts: ca, id: pem }] } }",
  );
  await stack.apply();
  expect(stack.log()).toBe('a b');
  stack.setState('ca', instances('cert', 2));
  await stack.apply('ca');
  await stack.apply('web');
  await stack.apply('web');
  expect(stack.log()).toBe('a');
});

test('so does an output, and --only and --skip take an instance', async () => {
  const stack = twoHosts(`say:\n  cmd.run:\n    name: echo {{quote (output "text" host="ca")}} >>DIR/log`);
  const { hosts } = await stack.apply('*', { only: ['sls:b'] });
  expect(hosts.ca.steps.map(({ id }) => id)).toEqual(['b/pem', 'b/text']);
  expect(stack.log()).toBe('b1');
  await stack.apply('*', { skip: ['sls:b'] });
  expect(stack.log()).toBe('a1');
});

test("an instance's pending reaction outlasts a run that has only another instance of its state", async () => {
  const stack = stackOf({ web: instances('app') });
  stack.setState(
    'app',
    `${HEADER}conf: { file.managed: { name: 'DIR/{{params.name}}', contents: x } }
gate: { cmd.run: { name: 'false', creates: DIR/go } }
reload: { cmd.wait: { name: 'echo {{params.name}} >>DIR/log', watch: [conf], require: [gate] } }`,
  );
  stack.setState('other', { include: [{ state: 'app', as: 'c', with: { name: 'c', version: 1 } }] });
  await stack.apply();
  stack.host.sh('touch go');
  await stack.apply('*', { states: ['other'] });
  expect(stack.log()).toBe('c');
  await stack.apply();
  expect(stack.log()).toBe('a b');
});
