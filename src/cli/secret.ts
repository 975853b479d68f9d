import { randomInt } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { findRoot } from '../project/open.js';
import { didYouMean } from '../input/did-you-mean.js';
import { InputError } from '../input/problem.js';
import { ageKeyFile } from '../secrets/age-identities.js';
import { decrypt, encrypt, makeKeyFile, ownRecipients, readRecipients } from '../secrets/age-keys.js';
import { rekey } from '../secrets/rekey.js';
import { untilAborted } from '../transport/until-aborted.js';
import { encryptedLines, newKeyLines, printPlain, rekeyedLines } from '../views/commands/secret.js';
import type { Context } from './command.js';
import { EXIT, type CommandResult } from './result.js';
import { terminalPrompter } from './prompts.js';

const TEAM_FILE = 'age-recipients.txt';

/** Letters and digits need no quoting in a URL or a configuration file. 32 of them have 190 bits. */
const ALPHABET = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789';
const GENERATED_LENGTH = 32;

type Action = (context: Context) => Promise<object>;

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
    return showEncrypted(plain, recipients, context);
  },

  async generate(context) {
    const plain = Array.from({ length: GENERATED_LENGTH }, () => ALPHABET[randomInt(ALPHABET.length)]).join(
      '',
    );
    return showEncrypted(Buffer.from(plain), await recipientsOf(context), context);
  },

  async rekey(context) {
    const recipients = await recipientsOf(context);
    const files = await rekey(rootOf(context), recipients);
    context.show(rekeyedLines(files, recipients.length));
    return { files, recipients };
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
    const hint =
      didYouMean(name, Object.keys(ACTIONS)) || ' It has keygen, encrypt, decrypt, generate and rekey.';
    throw usageError(`"tssh secret" has no action ${JSON.stringify(name)}.${hint}`);
  }
  const given = name === 'rekey' ? flags.name : (flags.recipient ?? flags.recipientsFile ?? flags.name);
  if (name !== 'encrypt' && name !== 'generate' && given !== undefined) {
    throw usageError(
      '--recipient, --recipients-file and --name only go with "tssh secret encrypt" and "generate", and the first two with "rekey".',
    );
  }
  return { document: { version: 1, error: null, ...(await action(context)) }, exitCode: EXIT.ok };
}

/** The public keys to encrypt for: those from the flags, else those in `TEAM_FILE`, else the user's own. */
async function recipientsOf(context: Context): Promise<string[]> {
  const { flags } = context;
  const given = [...(flags.recipient ?? []), ...(flags.recipientsFile ?? []).flatMap(readRecipients)];
  if (given.length > 0) return given;
  const team = join(rootOf(context), TEAM_FILE);
  return existsSync(team) ? readRecipients(team) : ownRecipients();
}

const rootOf = ({ flags }: Context): string => resolve(flags.C ?? findRoot(process.cwd()) ?? '.');

async function showEncrypted(plain: Buffer, recipients: string[], context: Context): Promise<object> {
  const armored = await encrypt(plain, recipients);
  context.show(encryptedLines(armored, context.flags.name));
  return { armored, recipients };
}

const input = ({ stop }: Context): Promise<Buffer> => untilAborted(buffer(process.stdin), stop);

const usageError = (message: string): InputError => new InputError('usage', { message });
