import { expect, test } from 'vitest';
import { summaryLines } from '../../../src/views/run/summary.js';
import { reportOf, textOf } from '../../views/events.js';
import { file, gate, needs, say, stackOf } from './stack.js';

const causes = ({ events }) => textOf(summaryLines(reportOf(events))).match(/^Cause: .*/gm);

test('a step says which try it is on, and the summary names the failure at the start of a chain', async () => {
  const web = { app: say('app', needs('db', 'schema')), healthy: say('healthy', { require: ['app'] }) };
  const stack = stackOf({
    lb: { proxy: say('proxy', needs('web*', 'healthy')) },
    web1: web,
    web2: web,
    db: {
      unrelated: gate(),
      start: gate({ retry: { attempts: 3, interval: '1ms' } }),
      schema: file('schema', 'new', { require: ['start'] }),
    },
  });
  const run = await stack.apply();
  const tries = run.events.filter(({ type, host }) => type === 'host-activity' && host === 'db');
  expect(tries.map(({ activity }) => activity?.detail)).toEqual([
    'start, try 2 of 3',
    'start, try 3 of 3',
    undefined,
  ]);
  expect(run.step('lb', 'proxy').cause).toEqual({ host: 'db', id: 'start' });
  expect(causes(run)).toEqual(['Cause: "start" failed on db, so steps on lb, web1, web2 were skipped.']);

  expect(causes(await stack.apply('web1'))).toEqual([
    'Cause: this run does not apply "schema" to db, where it is not right, so steps on web1 were skipped.',
  ]);
  stack.setDown(['db']);
  expect(causes(await stack.apply('lb,web*'))).toEqual([
    'Cause: db could not be checked, so steps on lb, web1, web2 were skipped.',
  ]);
  expect(causes(await stack.apply())).toEqual([
    'Cause: db is unreachable, so steps on lb, web1, web2 were skipped.',
  ]);
});

test('compile --graph draws equal hosts once, and keeps ids as text', async () => {
  const odd = 'a"] --> <b>#1; `x` direction TB';
  const web = { [odd]: say('a', needs('db', 'data')), b: say('b', { onchanges: [odd] }) };
  const stack = stackOf({
    lb: { proxy: say('p', needs('web*')) },
    web1: web,
    web2: web,
    web3: web,
    db: { data: file('d') },
  });
  stack.write('facts.json', '{}');
  expect((await stack.run('compile * --graph --facts facts.json')).stdout).toBe(`flowchart TD
  subgraph g0["lb"]
    g0s0["proxy<br>cmd.run"]
  end
  subgraph g1["web[1:3]"]
    g1s0["a#34;] --#62; #60;b#62;#35;1#59; #96;x#96; direction#32;TB<br>cmd.run"]
    g1s1["b<br>cmd.run"]
  end
  subgraph g2["db"]
    g2s0["data<br>file.managed"]
  end
  g1 ==> g0s0
  g2s0 ==> g1s0
  g1s0 -->|onchanges| g1s1
`);
  expect((await stack.run('compile web1 --graph')).stdout).toMatch(
    /o0\(\["data<br>on db"\]\)\n {2}o0 ==> g0s0/,
  );
});

test('compile refuses the cycles and missing steps that apply refuses', async () => {
  const stack = stackOf({
    web: { app: say('a', needs('db', 'data')) },
    db: { data: say('d', needs('web', 'app')) },
  });
  stack.write('facts.json', '{}');
  const refusal = (pattern: RegExp) => ({ code: 2, stderr: expect.stringMatching(pattern) });
  expect(await stack.run('compile *')).toMatchObject(refusal(/cycle across hosts/));
  stack.setState('db', { date: say('d') });
  expect(await stack.run('compile web --facts facts.json')).toMatchObject(refusal(/matches no step on db/));
});
