import { didYouMean } from '../input/did-you-mean.js';
import { nodeOf, type Entry, type MapNode, type Node } from '../input/node.js';
import { InputError, type Origin, type Problem } from '../input/problem.js';
import { Scalar } from '../input/value.js';

/** Maps each key of a roster to the inventory setting that it becomes. */
const SETTINGS = new Map(
  Object.entries({
    host: 'host',
    port: 'port',
    user: 'user',
    passwd: 'password',
    priv: 'identity_file',
    sudo: 'sudo',
    timeout: 'connect_timeout',
  }),
);
/**
 * Roster keys that tssh ignores. They concern salt-ssh's Python on the host, or a terminal, and tssh uses neither.
 */
const WITHOUT_EFFECT = new Set(['thin_dir', 'tty', 'python2_bin', 'python3_bin']);
const ADVICE = new Map([
  ['ssh_options', ' Put them in ~/.ssh/config, which tssh reads.'],
  ['priv_passwd', ' Add the key to an agent, or let tssh ask for its passphrase.'],
  ['sudo_user', ' tssh becomes root; give a command "runas".'],
]);

const mapOf = (at: Origin, entries: Iterable<readonly [string, Entry]>): MapNode => ({
  kind: 'map',
  at,
  entries: new Map(entries),
});
const entryOf = (node: Node): Entry => ({ keyAt: node.at, node });
const scalarAt = (at: Origin, value: string | boolean): Entry => entryOf(nodeOf(Scalar.of(value), at));
const isText = (entry: Entry | undefined, text: string): boolean =>
  entry?.node.kind === 'scalar' && entry.node.scalar.text === text;

/** Converts a salt-ssh roster to an inventory. `defaults` are roster keys for the hosts that lack them. */
export function inventoryOfRoster(roster: MapNode, defaults: MapNode['entries'] = new Map()): Node {
  const problems: Problem[] = [];
  const hosts = [...roster.entries].map(
    ([name, entry]) => [name, { ...entry, node: hostOf(entry.node, defaults, problems) }] as const,
  );
  if (problems.length > 0) throw new InputError('inventory', problems);
  return mapOf(roster.at, [['hosts', entryOf(mapOf(roster.at, hosts))]]);
}

function hostOf(node: Node, defaults: MapNode['entries'], problems: Problem[]): Node {
  const { at } = node;
  const written = node.kind === 'map' ? node.entries : new Map([['host', entryOf(node)]]);
  const settings = new Map([['user', scalarAt(at, 'root')]]);
  const grains = new Map<string, Entry>();
  const addGrains = ({ keyAt, node: given }: Entry): void => {
    if (given.kind === 'map') for (const [name, grain] of given.entries) grains.set(name, grain);
    else problems.push({ message: '"grains" must be a map.', at: keyAt });
  };
  const refuse = (key: string, { keyAt }: Entry): void => {
    const hint = ADVICE.get(key) ?? didYouMean(key, SETTINGS.keys());
    problems.push({ message: `"${key}" in a roster is not supported.${hint}`, at: keyAt });
  };

  for (const [key, entry] of new Map([...defaults, ...written])) {
    const setting = SETTINGS.get(key);
    // `priv: agent-forwarding` only means that the key is in the SSH agent, which tssh asks anyway.
    if (key === 'priv' && isText(entry, 'agent-forwarding')) continue;
    if (setting) settings.set(setting, entry);
    else if (key === 'grains') addGrains(entry);
    else if (key === 'minion_opts' && entry.node.kind === 'map') {
      for (const [option, value] of entry.node.entries) {
        if (option === 'grains') addGrains(value);
        else refuse(`minion_opts: ${option}`, value);
      }
    } else if (key === 'sudo_user' && isText(entry, 'root')) settings.set('sudo', scalarAt(at, true));
    else if (!WITHOUT_EFFECT.has(key)) refuse(key, entry);
  }
  const password = settings.get('password');
  if (password && settings.has('sudo')) settings.set('sudo_password', password);
  if (grains.size > 0) settings.set('vars', entryOf(mapOf(at, [['grains', entryOf(mapOf(at, grains))]])));
  return mapOf(at, settings);
}
