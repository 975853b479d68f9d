import { randomBytes } from 'node:crypto';
import { textTail } from '../../transport/text-tail.js';
import { ConnectionError, type Channel } from '../../transport/transport.js';

const STDERR_KEPT = 2000;

/** A chunk is searched this many bytes at a time, so that no marker drops out of the tail before it is seen. */
const SEARCH_BYTES = STDERR_KEPT / 2;

/** How to turn a login into a root shell. */
export interface RootShellStart {
  readonly command: string;
  /**
   * Answers sudo's prompt, and resolves once the channel's input goes to the root shell. Send nothing before
   * that.
   */
  finish(channel: Channel): Promise<void>;
}

/**
 * Builds the command that starts a shell of root, or of `user`, through sudo or doas. The user's login shell runs it, so it has
 * no `!`, newline or inner single quote, which csh or fish would read differently.
 */
export function rootShellStart(
  password: string | undefined,
  keepsAgent: boolean,
  user?: string,
): RootShellStart {
  const nonce = randomBytes(8).toString('hex');
  // printf assembles the "ready" and "asks" markers on the host. sudo prints the command when it refuses it, so
  // a literal marker in the command could be mistaken for the real one.
  const steps = [
    // The user may not be allowed into the login's home, where the shell starts.
    ...(user === undefined ? [] : ['cd 2>/dev/null || cd /']),
    ...(keepsAgent ? ['export SSH_AUTH_SOCK=\\$1'] : []),
    ...(password === undefined ? [] : [`printf %s-%s ready ${nonce} >&2`]),
  ];
  const shell = steps.length === 0 ? 'sh' : `sh -c "${steps.join('; ')}; exec sh" sh "$SSH_AUTH_SOCK"`;
  const sudo = password === undefined ? 'sudo -n' : `sudo -S -p "$(printf %s-%s asks ${nonce})"`;
  const as = user === undefined ? '' : ` -u ${user}`;
  const onlyDoasWill = `command -v doas && { sudo -n${as} true && return 1; doas -n${as} true; }`;
  const script = [
    `[ ${user === undefined ? '"$(id -u)" = 0' : `"$(id -un)" = ${user}`} ] && exec ${shell}`,
    `t_doas() { command -v sudo || { command -v doas; return; }; ${onlyDoasWill}; }`,
    `t_doas >/dev/null 2>&1 </dev/null && exec doas -n${as} ${shell}`,
    // Make sudo's errors English, so that `REMEDIES` can match them.
    `LANGUAGE=C exec ${sudo}${as} -H ${shell}`,
  ];
  return {
    command: `exec sh -c '${script.join('; ')}'`,
    finish: (channel) =>
      password === undefined ? Promise.resolve() : answerPrompt(channel, password, nonce),
  };
}

/**
 * Sends the password once, and only after sudo's prompt. If sudo did not ask, the shell would run it as a
 * command.
 */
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
    // Discard anything that the login prints, such as a banner.
    stdout.resume();
    void ended.then(({ exitCode, error }) => reject(error ?? rootRefused(printed.text.trim(), exitCode)));
  });
}

/** This error is never retried, because more tries with a wrong password could lock the account. */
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
  [/unknown user|user '.*' not found/, 'Check sudo_user.'],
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
