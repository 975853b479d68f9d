import { randomBytes } from 'node:crypto';
import { textTail } from '../../transport/text-tail.js';
import { ConnectionError, type Channel } from '../../transport/transport.js';

const STDERR_KEPT = 2000;

/** A chunk is searched this many bytes at a time, so that no marker drops out of the tail before it is seen. */
const SEARCH_BYTES = STDERR_KEPT / 2;

/** How to turn a login into a root shell. */
export interface RootShellStart {
  readonly command: string;
  /** Resolves when the channel's input is the shell's. Until then, nothing else may be sent. */
  finish(channel: Channel): Promise<void>;
}

/**
 * The command passes through the user's login shell, so it has no `!`, no newline and no single quote inside,
 * which csh or fish would read differently.
 */
export function rootShellStart(password: string | undefined, keepsAgent: boolean): RootShellStart {
  const nonce = randomBytes(8).toString('hex');
  // Both marks are put together on the host: sudo quotes the command when it refuses it.
  const steps = [
    ...(keepsAgent ? ['export SSH_AUTH_SOCK=\\$1'] : []),
    ...(password === undefined ? [] : [`printf %s-%s ready ${nonce} >&2`]),
  ];
  const shell = steps.length === 0 ? 'sh' : `sh -c "${steps.join('; ')}; exec sh" sh "$SSH_AUTH_SOCK"`;
  const sudo = password === undefined ? 'sudo -n' : `sudo -S -p "$(printf %s-%s asks ${nonce})"`;
  const onlyDoasWill = 'command -v doas && { sudo -n true && return 1; doas -n true; }';
  const script = [
    `[ "$(id -u)" = 0 ] && exec ${shell}`,
    `t_doas() { command -v sudo || { command -v doas; return; }; ${onlyDoasWill}; }`,
    `t_doas >/dev/null 2>&1 </dev/null && exec doas -n ${shell}`,
    // A refusal is read in English, whatever the host speaks.
    `LANGUAGE=C exec ${sudo} -H ${shell}`,
  ];
  return {
    command: `exec sh -c '${script.join('; ')}'`,
    finish: (channel) =>
      password === undefined ? Promise.resolve() : answerPrompt(channel, password, nonce),
  };
}

/** A password that was sent unasked would run as a command, so it goes only after sudo's prompt, and once. */
function answerPrompt(
  { stdin, stdout, stderr, ended }: Channel,
  password: string,
  nonce: string,
): Promise<void> {
  const [prompt, ready] = [`asks-${nonce}`, `ready-${nonce}`];
  let printed = textTail(STDERR_KEPT);
  let isSent = false;
  return new Promise((resolve, reject) => {
    const listen = (chunk: Buffer): void => {
      let [isReady, isPrompted] = [false, false];
      for (let at = 0; at < chunk.length; at += SEARCH_BYTES) {
        printed.append(chunk.subarray(at, at + SEARCH_BYTES));
        isReady ||= printed.text.includes(ready);
        isPrompted ||= printed.text.includes(prompt);
      }
      if (isReady) {
        stderr.off('data', listen);
        resolve();
      } else if (isPrompted && (isSent || /[\r\n]/.test(password))) {
        reject(wrongPassword(isSent));
      } else if (isPrompted) {
        [printed, isSent] = [textTail(STDERR_KEPT), true];
        stdin.write(`${password}\n`);
      }
    };
    stderr.on('data', listen);
    // What a login prints before the first request means nothing.
    stdout.resume();
    void ended.then(({ exitCode, error }) => reject(error ?? rootRefused(printed.text.trim(), exitCode)));
  });
}

/** A few more tries with it could lock the account. */
class WrongPassword extends ConnectionError {
  override readonly isFinal = true;
}

const wrongPassword = (wasSent: boolean): ConnectionError =>
  new WrongPassword(
    'sudo-refused',
    wasSent
      ? 'sudo did not accept the password, which was tried once. Check sudo_password.'
      : 'sudo cannot take a password with a line end in it. Check sudo_password.',
  );

const INCORRECT = /incorrect password/;

const REMEDIES: readonly (readonly [RegExp, string])[] = [
  [
    /must have a tty/,
    'Its sudoers file has "requiretty". Turn that off for this user: Defaults:USER !requiretty',
  ],
  [INCORRECT, 'Check sudo_password.'],
  [
    /password is required|interactive authentication/,
    'Set sudo_password in the inventory, or pass --ask-sudo-password.',
  ],
  [/doas: /, 'doas must let this user in without a password: "permit nopass USER" in doas.conf.'],
  [/sudo: .*not found/, 'The host has neither sudo nor doas. Log in as root, or set "sudo: false".'],
];

export function rootRefused(stderr: string, exitCode: number | null): ConnectionError {
  const remedy =
    REMEDIES.find(([words]) => words.test(stderr))?.[1] ??
    'Allow this user to run sh through sudo (without requiretty), or set "sudo: false".';
  const Refusal = INCORRECT.test(stderr) ? WrongPassword : ConnectionError;
  return new Refusal(
    'sudo-refused',
    `sudo gave no root shell: ${stderr || `exit ${String(exitCode)}`}\n${remedy}`,
  );
}
