import { generateKeyPairSync, randomBytes } from 'node:crypto';
import { race, timed, type Runs } from '../timing.js';
import { tsshOn } from '../tools/tssh.js';

const STATE = `key:
  cmd.run:
    name: install-key {{quote vars.key}} {{quote (replace vars.key "A" "-")}}
`;

/** Making thousands of RSA keys would take minutes. These begin as a real one does, and are random after that. */
function keyMaker() {
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const real = privateKey.export({ type: 'pkcs8', format: 'der' });
  return () => {
    const body = Buffer.concat([real.subarray(0, 38), randomBytes(real.length - 38)]).toString('base64');
    return `-----BEGIN PRIVATE KEY-----\n${body.replace(/.{1,64}/g, '$&\n')}-----END PRIVATE KEY-----\n`;
  };
}

export async function secrets(runs: Runs) {
  const newKey = keyMaker();
  const contenders = [200, 800, 2000].map((count) => {
    const names = Array.from({ length: count }, (_, index) => `web${index}`);
    const hosts = names.map((name) => `  ${name}: { vars: { key: !file keys/${name}.pem } }\n`);
    const tssh = tsshOn(
      {},
      {
        ...Object.fromEntries(names.map((name) => [`keys/${name}.pem`, newKey()])),
        'inventory/keys.yaml': `hosts:\n${hosts.join('')}`,
        'states/top.yaml': "'*': [key]\n",
        'states/key.yaml': STATE,
        'facts.json': '{}',
      },
    );
    async function run() {
      const sample = await timed(tssh('compile', '*', '--facts', 'facts.json', '--json'));
      const output = sample.output();
      if (Object.keys(JSON.parse(output).hosts).length !== count || /[\w+/-]{64}/.test(output))
        throw new Error('The listing lacks a host, or shows a line of a key.');
      return sample;
    }
    return { name: `${count} hosts`, hosts: count, runs: runs.large, run };
  });
  await race('Compiling hosts that each have a PEM key', contenders);
}
