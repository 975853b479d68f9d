// Salt's `gpg` renderer. Each value that holds a PGP message becomes a secret, which the controller's gpg decrypts on first use.
import type { Node } from '../input/node.js';
import { SecretUnavailable } from '../input/secret.js';
import { outputOf, textOf } from '../secrets/fetch.js';
import type { Secrets } from '../secrets/index.js';
import { mapScalars } from './nodes.js';
import type { SaltSetup } from './setup.js';
import { SaltScalar } from './yaml/index.js';

const BEGIN = '-----BEGIN PGP MESSAGE-----';
const MESSAGE = /-----BEGIN PGP MESSAGE-----.*?-----END PGP MESSAGE-----/gs;

export function withGpgSecrets(root: Node, secrets: Secrets, { config, isOffline }: SaltSetup): Node {
  const home = config?.gpgFolder === undefined ? [] : ['--homedir', config.gpgFolder];

  function decrypt(value: string): string {
    if (isOffline)
      throw new SecretUnavailable(
        'gpg asks the host that runs tssh, and with --facts no command is run. Compile without --facts',
      );
    const text = value.replace(MESSAGE, (message) => {
      // A quoted value may spell its line ends as \n.
      const input = message.replaceAll('\\n', '\n');
      const plain = textOf(outputOf('gpg', [...home, '--batch', '--quiet', '--decrypt'], { input }));
      secrets.learn(plain.trimEnd());
      return plain;
    });
    if (text === value) throw new SecretUnavailable('its PGP message has no END line');
    return text.replace(/\n+$/, '');
  }

  return mapScalars(root, (node) => {
    const { scalar, at } = node;
    if (!(scalar instanceof SaltScalar) || !scalar.text.includes(BEGIN)) return node;
    return { ...node, scalar: secrets.referWith('gpg', scalar.text, decrypt, at) };
  });
}
