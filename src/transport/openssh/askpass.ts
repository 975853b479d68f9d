import { once } from 'node:events';
import { createServer } from 'node:net';
import { text } from 'node:stream/consumers';
import { LoginAnswers, promptsFor } from '../answers.js';
import { peerText } from '../failures.js';
import { userOf } from '../local-account.js';
import type { Login } from '../transport.js';
import type { Scratch } from './scratch.js';

interface Askpass {
  /** The environment that makes ssh send its prompts here. */
  readonly env: NodeJS.ProcessEnv;
  readonly answers: LoginAnswers;
  close(): void;
}

/**
 * Answers the prompts of one ssh process, through SSH_ASKPASS. Answers travel over a private socket, never in
 * an argument or a variable. If there is no answer, `giveUp` must kill ssh, which would otherwise send an
 * empty password.
 */
export async function startAskpass(login: Login, scratch: Scratch, giveUp: () => void): Promise<Askpass> {
  const operator = promptsFor(login);
  const answers = new LoginAnswers(login, `${userOf(login)}@${login.name}`);
  const passphrases = new Map<string, string | undefined>();

  async function answerTo(question: string): Promise<string | undefined> {
    const [, keyFile] = /^Enter passphrase for (?:key )?'(.*)':/.exec(question) ?? [];
    if (keyFile !== undefined) {
      passphrases.set(keyFile, await operator?.passphrase(keyFile, passphrases.get(keyFile)));
      return passphrases.get(keyFile) ?? '';
    }
    if (/^(?:The authenticity of host|Warning: the \S+ host key)/.test(question)) {
      const lines = question.split('\n').slice(0, -1).map(peerText);
      return (await operator?.confirm(`${lines.join('\n')}\nTrust it from now on?`)) ? 'yes' : 'no';
    }
    // Strip the `user@host` that ssh puts first. A host named "codex" would make it look like a code prompt.
    return answers.to(peerText(question.replace(/^\(\S+@\S+\) |^\S+@\S+'s /, '')), true);
  }

  const server = createServer({ allowHalfOpen: true }, (socket) => {
    socket.on('error', () => undefined);
    text(socket.iterator({ destroyOnReturn: false }))
      .then(answerTo)
      .then((answer) => (answer === undefined ? giveUp() : void socket.write(`${answer}\n`)), giveUp)
      .finally(() => socket.end());
  });
  const path = scratch.newPath();
  await once(server.listen(path), 'listening');
  return {
    answers,
    env: {
      SSH_ASKPASS: scratch.askpass(),
      SSH_ASKPASS_REQUIRE: 'force',
      // Before OpenSSH 8.4, SSH_ASKPASS is used only if DISPLAY is set.
      DISPLAY: process.env['DISPLAY'] ?? 'none',
      TSSH_ASKPASS_NODE: process.execPath,
      TSSH_ASKPASS_SOCKET: path,
    },
    close: () => server.close(),
  };
}
