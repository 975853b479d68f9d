import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { createTransports } from '../../src/transport/index.js';
import { OperatorPrompts } from '../../src/transport/operator.js';
import { type LabHost, startHost, startRelay } from '../lab/index.js';
import { makeFolder } from '../support/index.js';
import { makeKey, startSshd } from './servers.js';
import { isolateFromTester, loginOf, tryLogin } from './session.js';

let host: LabHost;

isolateFromTester();
beforeAll(async () => {
  host = await startHost('debian');
  host.sh('chpasswd', { input: 'plain:sesame\ndeploy:sesame\n' });
});

function lockedKey(options: string, authorized = true) {
  const key = makeKey(options.split(' '));
  execFileSync('ssh-keygen', [
    '-p',
    '-P',
    '',
    '-N',
    'unlock',
    '-a',
    '1',
    '-f',
    key.path,
    ...options.split(' ').slice(2),
  ]);
  if (authorized) host.sh('cat >>/home/plain/.ssh/authorized_keys', { input: `\n${key.line}\n` });
  return key.path;
}

/** A person who gives these answers in turn. A function is an answer that takes its time. */
function attended(transport: string, ...answers: unknown[]) {
  const asked: string[] = [];
  const next = async (question: string) => {
    asked.push(question);
    const answer = answers.shift();
    return typeof answer === 'function' ? answer() : answer;
  };
  const operator = new OperatorPrompts({ hidden: next, confirm: next });
  const transports = createTransports();
  onTestFinished(() => transports.close());
  const attempt = async (more = {}) =>
    (await tryLogin(transports, loginOf(host.settings('plain'), { transport, operator, ...more } as never)))
      .code;
  return { asked, attempt, several: (more) => Promise.all([1, 2, 3].map(() => attempt(more))) };
}

describe.each(['ssh2', 'openssh'])('%s', (transport) => {
  test('a passphrase is asked for once for all hosts, and again only if it was wrong', async () => {
    const identityFile = lockedKey('-t ed25519');
    const { asked, several } = attended(transport, 'wrong', 'unlock');
    expect(await several({ identityFile })).toEqual(['ok', 'ok', 'ok']);
    expect(asked).toEqual([
      `Passphrase for ${identityFile}: `,
      `That was wrong. Passphrase for ${identityFile}: `,
    ]);
  });

  test('a password is asked for when no key gets in, and goes to another account only on request', async () => {
    const identityFile = lockedKey('-t ed25519', false);
    const { asked, attempt, several } = attended(transport, 'sesame', '');
    expect(await several({ identityFile })).toEqual(['ok', 'ok', 'ok']);
    expect(await attempt({ identityFile, user: 'deploy' })).toBe('ok');
    expect(asked).toEqual([
      'Password for plain@target: ',
      'Password for deploy@target (Enter for the same as before): ',
    ]);
  });

  test('an unknown host key is shown once, and recorded only after a yes', async () => {
    const knownHosts = join(makeFolder({ known_hosts: '' }), 'known_hosts');
    const declining = attended(transport, false);
    expect(await declining.several({ knownHosts })).toEqual(Array(3).fill('host-key-unknown'));
    expect(await declining.attempt({ knownHosts, hostKeyCheck: 'listed-only' })).toBe('host-key-unknown');
    expect([declining.asked, readFileSync(knownHosts, 'utf8')]).toEqual([
      [expect.stringContaining('SHA256:')],
      '',
    ]);
    expect(await attended(transport, true).several({ knownHosts })).toEqual(['ok', 'ok', 'ok']);
    expect(readFileSync(knownHosts, 'utf8')).toContain(`${host.address} ${host.hostKey}`);
  });
});

test.each(['-t ecdsa', '-t rsa', '-t ecdsa -m PEM', '-t ecdsa -m PKCS8'])(
  'ssh2 unlocks a key made with %s',
  async (options) => {
    expect(await attended('ssh2', 'unlock').attempt({ identityFile: lockedKey(options) })).toBe('ok');
  },
);

test('a wrong password may be typed again, by keyboard-interactive too', async () => {
  const { port } = startSshd(host, ['PasswordAuthentication no', 'KbdInteractiveAuthentication yes']);
  const { asked, attempt } = attended('ssh2', 'wrong', 'sesame');
  expect(await attempt({ port, identityFile: undefined })).toBe('ok');
  expect(asked[1]).toBe('That was wrong. Password for plain@target: ');
});

test('a login that the server gives up while a person types is made again, without asking twice', async () => {
  const relay = await startRelay(host);
  async function slowly() {
    relay.cut();
    await sleep(500);
    return 'sesame';
  }
  const { asked, attempt } = attended('ssh2', slowly);
  const code = await attempt(loginOf(relay.settings('plain'), { identityFile: undefined }));
  expect([code, asked.length, relay.connections()]).toEqual(['ok', 1, 2]);
});
