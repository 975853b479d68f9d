// What can go wrong during an apply. The relay stands still while a fault strikes, and the host does not.
import { rmSync } from 'node:fs';
import { SHELLS } from '../stage.js';
import type { Part } from './generators/part.js';

/** What another writer puts in a file. It is a comment in every format that the steps edit. */
export const THEIR_LINE = '# from another writer';

interface Fault {
  /** Returns what the checks need to know of its effect, or false if it found nothing to act on. */
  strike(scene): object | false | void;
  /** Shell that ends the fault, after the run. */
  lasts?: string;
  /** Says which parts it can act on. */
  suits?: (part: Part) => unknown;
  /** Without it, at the seeded byte. */
  when?: 'after the run';
  /** `up` makes it strike while the host waits for a request. */
  direction?: 'up';
  /** A run that has logged in must end as if there had been no fault. */
  isSurvived?: true;
  /** Rollback may be unable to restore a file, even after an apply that succeeded. */
  defeatsRollback?: true;
}

const fullDisk = (disk: string): Fault => ({
  strike({ host, random }) {
    host.sh(
      `cat /dev/zero >${disk}/filler || truncate -s -${random.pick([0, 0, 0, 4, 8, 16])}K ${disk}/filler`,
    );
  },
  lasts: `rm -f ${disk}/filler`,
});

const lockOf = (host) => host.sh('find /var/lib/tssh -name "*.held"');

export const FAULTS: Record<string, Fault> = {
  'cut connection': { strike: ({ relay }) => void relay.cut(), isSurvived: true },
  'killed shell': {
    strike: ({ host }) => host.trySh(`kill -9 $(${SHELLS})`).code === 0 && {},
    isSurvived: true,
  },
  'killed controller': { strike: ({ run }) => void run.kill('SIGKILL') },
  'full target disk': { ...fullDisk('/srv/disk'), suits: (part) => part.makes },
  'full state disk': { ...fullDisk('/var/lib/tssh'), defeatsRollback: true },

  // The source is on the same file system, so only the mount table shows that this is a mount.
  'mount inside a tree': {
    suits: (part) => part.removes,
    direction: 'up',
    strike: ({ host, part }) => host.trySh(`mount --bind /srv/disk/data ${part.removes}`).code === 0 && {},
    lasts: `awk '$4 == "/data" { print $5 }' /proc/self/mountinfo | xargs -r umount`,
  },

  // An edit can lose a write between its last comparison and its rename, so this writer waits for a pause.
  'another writer': {
    suits: (part) => part.contested,
    direction: 'up',
    defeatsRollback: true,
    strike({ host, part }) {
      const { path, by } = part.contested;
      const redirection = by === 'appending' ? '>>' : '>';
      return host.trySh(`set -C; echo '${THEIR_LINE}' ${redirection}${path}`).code === 0 && { written: part };
    },
  },

  unlock: {
    strike({ fleet, part, tree }) {
      const { status } = fleet.runAsRival('unlock', part.on).hosts[part.on];
      return status === 'changed' && { filesAtUnlock: fleet.look(tree, part.on).files };
    },
  },

  'truncated undo copy': {
    when: 'after the run',
    suits: (part) => part.removes,
    defeatsRollback: true,
    strike({ host, random }) {
      const copies = host.sh('find /var/lib/tssh -path "*/undo/*" -type f -size +1c ! -name log | sort -V');
      if (copies === '') return false;
      host.sh(`truncate -s ${random.below(2)} '${random.pick(copies.trim().split('\n'))}'`);
    },
  },

  'second apply': {
    isSurvived: true,
    strike({ fleet, host, part }) {
      const lock = lockOf(host);
      const { status } = fleet.runAsRival('apply', part.on).hosts[part.on];
      return lock !== '' && lockOf(host) === lock && { rivalStatus: status };
    },
  },

  'tssh removed': {
    strike: ({ installation }) => rmSync(installation, { recursive: true }),
    isSurvived: true,
  },
};
