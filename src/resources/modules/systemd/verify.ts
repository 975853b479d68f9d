import type { User } from '../../../platform/api/accounts.js';
import { locateIfAllowed, type Host } from '../../../platform/api/host.js';
import { HostError } from '../../../platform/api/probe.js';
import { stripComments } from '../../../platform/shell/strip-comments.js';
import { fileNameOf, folderOf, packageFoldersOf, type Place } from './place.js';
import script from './verify.sh';

const TEMPORARY_FOLDER = /\S*\/\.tssh-\w{8}\/(?:\.\/)?/g;

/** Remarks on settings that systemd obeys all the same. The words must stand alone, since a name or a path may hold one. */
const ADVICE =
  / (?:obsolete|deprecated|legacy|not safe|unsafe)[,.!;:]?(?: |$)|Support for .* will be removed/i;

const MISSING_UNIT =
  /Failed to create .*: Unit .* not found|service \S+ not loaded, socket cannot be started/;
const MISSING_PROGRAM = /Command (\/.*) is not executable: No such file/;

/** The text of a unit's own file, or else of its template's. In a dry run, that file may be only planned. */
async function installedText(
  name: string,
  account: User | undefined,
  host: Host,
): Promise<string | undefined> {
  const folders = [folderOf(account), ...packageFoldersOf(account)];
  const paths = [name, name.replace(/@.*\./, '@.')].flatMap((each) =>
    folders.map((folder) => `${folder}/${each}`),
  );
  const found = await Promise.all(paths.map((path) => locateIfAllowed(host, path, true)));
  const file = found.find((each) => each?.entry?.type === 'file');
  return file && new TextDecoder().decode((await host.read(file.path)) ?? undefined);
}

/**
 * What `systemd-analyze verify` holds against this text. Its exit status cannot tell: it succeeds for a setting that
 * it ignores, and fails for a fault of another unit.
 */
export async function faultsOf(
  text: string,
  place: Place,
  account: User | undefined,
  host: Host,
): Promise<string[]> {
  const { name, dropin } = place;
  const file = fileNameOf(place);
  async function verify(unitText: string): Promise<string[]> {
    const scope = account ? '--user' : '--system';
    const { exitCode, stdout, stderr } = await host.inspect({
      command: ['sh', '-c', stripComments(script), 'verify', scope, name, ...(dropin ? [file] : [])],
      env: {
        LC_ALL: 'C',
        unit_text: unitText,
        ...(dropin && { dropin_text: text }),
      },
      runAs: account?.name,
    });
    if ((exitCode !== 0 && exitCode !== 1) || stderr !== '' || /^Failed to \w+ manager/m.test(stdout))
      throw new HostError(
        `systemd-analyze, of the package systemd, could not verify ${name}: ${(stderr + stdout).trim()}`,
      );
    return stdout.replace(TEMPORARY_FOLDER, '').split('\n');
  }

  const unitText = dropin ? await installedText(name, account, host) : text;
  // systemd verifies a template as its instance `i`, or `test_instance` in later versions.
  const names = ['', 'i', 'test_instance'].map((instance) => `${name.replace('@.', `@${instance}.`)}: `);
  // A drop-in may be written before its unit is installed. Only its own lines can be judged then.
  const subjects = [`${file}:`, ...(unitText === undefined ? [] : names)];
  const faults = (await verify(unitText ?? '[Unit]\n')).filter(
    (line) => subjects.some((each) => line.startsWith(each)) && !ADVICE.test(line),
  );
  const areReal = await Promise.all(
    faults.map(async (line) => {
      // A unit that this one needs may come in a later step, and in a dry run its program may be only planned.
      if (MISSING_UNIT.test(line)) return false;
      const program = MISSING_PROGRAM.exec(line)?.[1];
      return program === undefined || !(await host.exists(program));
    }),
  );
  return [...new Set(faults.filter((_, index) => areReal[index]))];
}
