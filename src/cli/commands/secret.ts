import { Option } from 'commander';
import type { CommandDefinition } from '../command.js';
import { nonEmpty, repeated } from '../flags.js';

export const secretCommand: CommandDefinition = {
  name: 'secret',
  summary: 'Make an age key, and make, read or encrypt again the values for !age',
  targets: 'none',
  operands: [['<action>', 'keygen, generate, rekey, or encrypt or decrypt, which read standard input']],
  options: [
    new Option('-r, --recipient <key>', 'encrypt for this public key (repeatable)').argParser(repeated),
    new Option('-R, --recipients-file <file>', 'encrypt for the keys in this file (repeatable)').argParser(
      repeated,
    ),
    new Option('--name <name>', 'print the encrypted value as YAML, under this name').argParser(nonEmpty),
  ],
  examples: [
    ['tssh secret keygen', 'make your key, and print its public half'],
    ['tssh secret encrypt --name db_password', 'ask for a value, and print it for the inventory'],
    ['tssh secret generate --name db_password', 'the same for a new random value, which is never shown'],
    ['tssh secret rekey', "encrypt the project's values again, for today's recipients"],
    ['tssh secret decrypt', 'print the value that standard input holds'],
  ],
  async run(context) {
    const { runSecretCommand } = await import('../secret.js');
    return runSecretCommand(context);
  },
};
