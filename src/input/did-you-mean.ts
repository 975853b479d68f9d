import { distance } from 'fastest-levenshtein';

/**
 * Maps names used by other tools, such as Ansible, to the names that tssh may have for them, likeliest first.
 */
const OTHER_WORDS: Readonly<Record<string, readonly string[]>> = {
  owner: ['user'],
  username: ['user'],
  login: ['user'],
  remote_user: ['user'],
  ansible_user: ['user'],
  become_user: ['runas', 'user'],
  content: ['contents'],
  src: ['source', 'target'],
  path: ['name'],
  dest: ['name'],
  command: ['name'],
  cmd: ['name'],
  chdir: ['cwd'],
  environment: ['env'],
  permissions: ['mode'],
  perms: ['mode'],
  validate: ['check_cmd'],
  enabled: ['enable'],
  notify: ['watch_in'],
  depends_on: ['require'],
  needs: ['require'],
  hostname: ['host'],
  address: ['host'],
  ip: ['host'],
  ansible_host: ['host'],
  ansible_port: ['port'],
  become: ['sudo'],
  ansible_become: ['sudo'],
  passwd: ['password'],
  ansible_password: ['password'],
  key: ['identity_file'],
  priv: ['identity_file'],
  private_key: ['identity_file'],
  ssh_key: ['identity_file'],
  ansible_ssh_private_key_file: ['identity_file'],
  timeout: ['connect_timeout'],
  bastion: ['jump'],
  proxy_jump: ['jump'],
  variables: ['vars'],
  pillar: ['vars'],
  grains: ['facts'],
  tags: ['groups'],
  members: ['hosts'],
  servers: ['hosts'],
  all: ['defaults'],
};

/** The known name that `name` was probably meant to be, if any is near enough. */
export function nearest(name: string, known: Iterable<string>): string | undefined {
  const names = new Set(known);
  const spellings = [...names].map((candidate): [string, string] => [candidate, candidate]);
  for (const [word, meanings] of Object.entries(OTHER_WORDS)) {
    const meant = meanings.find((meaning) => names.has(meaning));
    if (meant) spellings.push([word, meant]);
  }

  const typed = fold(name);
  let best: string | undefined;
  let fewest = editsAllowed(typed.length) + 1;
  for (const [spelling, meant] of spellings) {
    const folded = fold(spelling);
    if (meant === name || Math.abs(folded.length - typed.length) >= fewest) continue;
    const edits = editsBetween(typed, folded);
    const isRecognisable = edits < Math.min(typed.length, spelling === meant ? Infinity : folded.length / 3);
    if (edits < fewest && isRecognisable && edits <= editsAllowed(differingLength(typed, folded)))
      [best, fewest] = [meant, edits];
  }
  return best;
}

/** Returns ` Did you mean "x"?` to append to a message, or empty text if no known name is near enough. */
export function didYouMean(name: string, known: Iterable<string>): string {
  const meant = nearest(name, known);
  return meant === undefined ? '' : ` Did you mean ${JSON.stringify(meant)}?`;
}

const editsAllowed = (length: number): number => Math.min(3, Math.max(1, Math.floor(length / 3)));

/** The length of `typed` less the dotted parts that `known` has too. `file.` does not bring `fetch` nearer to `touch`. */
function differingLength(typed: string, known: string): number {
  const [parts, others] = [typed.split('.'), known.split('.')];
  if (parts.length !== others.length) return typed.length;
  return parts.filter((part, index) => part !== others[index]).join('.').length;
}

const fold = (name: string): string => name.toLowerCase().replaceAll('-', '_');

/** The Levenshtein distance, except that two swapped characters at the first difference count as one edit. */
function editsBetween(a: string, b: string): number {
  let slip = 0;
  while (slip < a.length && a[slip] === b[slip]) slip++;
  const swapped = a.slice(0, slip) + a.charAt(slip + 1) + a.charAt(slip) + a.slice(slip + 2);
  return Math.min(distance(a, b), 1 + distance(swapped, b));
}
