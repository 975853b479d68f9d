import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { findRoot } from '../project/open.js';
import { didYouMean } from '../input/did-you-mean.js';
import { InputError } from '../input/problem.js';
import { ageKeyFile } from '../secrets/age-identities.js';
import { decrypt, encrypt, makeKeyFile, ownRecipients, readRecipients } from '../secrets/age-keys.js';
import { untilAborted } from '../transport/until-aborted.js';
import { encryptedLines, newKeyLines, printPlain } from '../views/secret.js';
import type { Context } from './command.js';
import { EXIT, type CommandResult } from './result.js';
import { terminalPrompter } from './prompts.js';

const TEAM_FILE = 'age-recipients.txt';

type Action = (context: Context) => Promise<Record<string, string | readonly string[]>>;

const ACTIONS: Readonly<Record<string, Action>> = {
  async keygen({ show, stderr, flags }) {
    const file = ageKeyFile();
    const recipient = await makeKeyFile(file);
    if (!flags.json) stderr.print(newKeyLines(file, TEAM_FILE));
    show([[recipient]]);
    return { file, recipient };
  },

  async encrypt(context) {
    const recipients = await recipientsOf(context);
    const prompter = terminalPrompter(context);
    const plain = prompter
      ? Buffer.from((await prompter.hidden('Value to encrypt: ')) ?? '')
      : await input(context);
    if (plain.length === 0)
      throw usageError('There is nothing to encrypt. Type the value, or give it on standard input.');
    const armored = await encrypt(plain, recipients);
    context.show(encryptedLines(armored, context.flags.name));
    return { armored, recipients };
  },

  async decrypt(context) {
    const plain = Buffer.from(decrypt(await input(context)));
    if (!context.flags.json) await printPlain(context.stdout, plain);
    return { text: plain.toString() };
  },
};

/** Implements `tssh secret`. */
export async function runSecretCommand(context: Context): Promise<CommandResult> {
  const {
    targets: [name = ''],
    flags,
  } = context;
  const action = Object.hasOwn(ACTIONS, name) ? ACTIONS[name] : undefined;
  if (!action) {
    const hint = didYouMean(name, Object.keys(ACTIONS)) || ' It has keygen, encrypt and decrypt.';
    throw usageError(`"tssh secret" has no action ${JSON.stringify(name)}.${hint}`);
  }
  if (name !== 'encrypt' && (flags.recipient ?? flags.recipientsFile ?? flags.name) !== undefined) {
    throw usageError('--recipient, --recipients-file and --name only go with "tssh secret encrypt".');
  }
  return { document: { version: 1, error: null, ...(await action(context)) }, exitCode: EXIT.ok };
}

/** The public keys to encrypt for: those from the flags, else those in `TEAM_FILE`, else the user's own. */
async function recipientsOf({ flags }: Context): Promise<string[]> {
  const given = [...(flags.recipient ?? []), ...(flags.recipientsFile ?? []).flatMap(readRecipients)];
  if (given.length > 0) return given;
  const team = join(flags.C === undefined ? (findRoot(process.cwd()) ?? '.') : resolve(flags.C), TEAM_FILE);
  return existsSync(team) ? readRecipients(team) : ownRecipients();
}

const input = ({ stop }: Context): Promise<Buffer> => untilAborted(buffer(process.stdin), stop);

const usageError = (message: string): InputError => new InputError('usage', { message });
