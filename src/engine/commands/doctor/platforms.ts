import type { PlatformName } from '../../../platform/api/facts.js';
import type { Probe } from '../../../platform/api/probe.js';
import { quote } from '../../../platform/posix/quote.js';

export interface StatePlace {
  readonly path: string;
  readonly freeKilobytes: number;
}

/** What `tssh doctor` needs to know of a platform. */
export interface PlatformChecks {
  /** The shell that reads the commands below, if not the platform's default. */
  readonly shell?: string;
  readonly printShell: string;
  /** The programs that every run needs. Any one of a group will do. */
  readonly tools: readonly (readonly string[])[];
  /** Programs that a run can do without, and what is lost then. */
  readonly usefulTools: Readonly<Record<string, string>>;
  /** Fails unless steps can make their temporary folders. */
  readonly tryTemporaryFolder?: string;
  /** Prints the folder in which the checks that write make their own. */
  readonly printTemporaryFolder: string;
  /**
   * Prints "started", waits until its directory, which has this name, has an entry `go`, and prints "finished". On
   * POSIX it gives up before its timeout and removes the directory, since the controller must be gone by then.
   */
  readonly waiting: (name: string) => string;
  /** Followed by a folder's name, it removes that folder with its content. */
  readonly remove: string;
  /** Keyed by `state_dir`, or empty text: where a run would keep its state, or null if it could write nowhere. */
  readonly statePlace?: Probe<StatePlace | null>;
}

/** Asks what `tssh_create_state_folder` would do, without creating anything. */
const posixStatePlace: Probe<StatePlace | null> = {
  script: ([stateDir = '']) => `tssh_could_create() {
  t_place=$1 t_parent=$1
  while [ ! -e "$t_parent" ] && [ ! -L "$t_parent" ]; do t_parent=\${t_parent%/*} && t_parent=\${t_parent:-/}; done
  [ -d "$t_parent" ] && [ -w "$t_parent" ] || return
  [ "$t_parent" != "$1" ] || { [ ! -L "$1" ] && [ -O "$1" ]; }
}
tssh_each_place ${quote(stateDir)} tssh_could_create && printf %s "$t_place" && tssh_field && df -Pk "$t_parent"`,
  parse({ fields }) {
    const [path, usage] = fields.map(String);
    if (!path) return [null];
    return [{ path, freeKilobytes: Number(/ (\d+) +\d+% /.exec(usage ?? '')?.[1] ?? NaN) }];
  },
};

const POSIX_TOOLS =
  'awk cat chmod chown cp cut date dd du env find grep head id ln ls mkdir mktemp mv readlink rm rmdir sed sleep ' +
  'sort stat tail touch tr uname wc';

// busybox's "test -w" does not see that a file system is read-only, so this really makes a folder.
const TRY_PLACE = 'made=$(mktemp -d "$place/.tssh-XXXXXXXX") && rmdir "$made"';

export const PLATFORM_CHECKS: Readonly<Record<PlatformName, PlatformChecks>> = {
  posix: {
    printShell: 'path=$(command -v sh); readlink -f "$path" || echo "$path"',
    tools: [...POSIX_TOOLS.split(' ').map((name) => [name]), ['sha256sum', 'shasum']],
    usefulTools: { setsid: 'a command that signals its whole process group also ends the session' },
    tryTemporaryFolder: `place=\${TMPDIR:-/tmp}; ${TRY_PLACE} && echo "$place can be written"`,
    printTemporaryFolder: `for place in "\${TMPDIR:-/tmp}" /var/tmp ~; do
  ${TRY_PLACE} && cd "$place" && pwd -P && exit
done; exit 1`,
    waiting: (name) => `echo started; waits=0
until [ -e go ]; do
  [ -d ../${name} ] && [ $((waits += 1)) -le 45 ] || { cd .. && rm -rf ${name}; exit 1; }
  sleep 1
done; echo finished`,
    remove: 'rm -rf',
    statePlace: posixStatePlace,
  },
  windows: {
    shell: 'powershell',
    printShell: '"PowerShell $($PSVersionTable.PSVersion)"',
    tools: [],
    usefulTools: {},
    printTemporaryFolder: String.raw`"$env:LOCALAPPDATA\Temp"`,
    waiting: () => 'echo started; while (-not (Test-Path go)) { Start-Sleep 1 }; echo finished',
    remove: 'Remove-Item -Recurse -Force',
  },
};
