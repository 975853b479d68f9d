import { expect, test } from 'vitest';
import { makeLocalHost } from '../support/index.js';
import { fleetOn, statusesOf } from './aliases.js';

const host = makeLocalHost();
const { dir } = host;
const states = (text) => `
{{#if (eq host.name "db1")}}
ca: { file.managed: { name: ${dir}/ca, contents: ${text} } }
{{else}}
${dir}/copy: { file.managed: { source: 'host://db1${dir}/ca', require: [{ hosts: db1, id: ca }] } }
{{/if}}`;

test('a source that a step of another host makes is uncertain in a dry run, and is read after that step', async () => {
  const fleet = fleetOn(host, ['web1', 'db1'], '');
  for (const text of ['first', 'second']) {
    fleet.write('states/main.yaml', states(text));
    const plan = await fleet.run('plan * --json');
    expect([plan.code, plan.json.hosts.web1.steps[0].uncertain]).toEqual([0, true]);
    expect(statusesOf((await fleet.run('apply * --parallel 1 --json')).json)).toBe('changed changed');
    expect(host.sh('cat copy')).toBe(`${text}\n`);
  }
});
