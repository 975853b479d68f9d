import { Option } from 'commander';
import type { CommandDefinition } from '../command.js';
import { nonEmpty, repeated } from '../flags.js';

export const secretCommand: CommandDefinition = {
  name: 'secret',
  summary: 'Make an age key, or encrypt or decrypt a value for !age',
  targets: 'none',
  operands: [['<action>', 'keygen, encrypt or decrypt; the last two read standard input']],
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
    ['tssh secret decrypt', 'print the value that standard input holds'],
  ],
  async run(context) {
    const { runSecretCommand } = await import('../secret.js');
    return runSecretCommand(context);
  },
};
