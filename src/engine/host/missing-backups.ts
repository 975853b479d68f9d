import { LIMITS } from '../../input/limits.js';
import type { MissingBackup } from '../../platform/api/operation.js';
import type { StepResult } from '../events/events.js';

const PATHS_SHOWN = 5;
const mebibytes = (bytes: number): string => `${bytes / 2 ** 20} MiB`;

export const WHY_NO_BACKUP: Readonly<Record<MissingBackup['why'], string>> = {
  'too-large': `it was too large to keep (over ${mebibytes(LIMITS.hostFileBytes)})`,
  'not-copied': `the state folder's disk was full, the job's backups had reached ${mebibytes(LIMITS.keptBytes)}, or it could not be read`,
  'not-logged': "the undo log could not be written, as when the state folder's disk is full",
};

/** One warning for each reason why paths of a step have no backup. */
export function backupWarnings({ missingBackups = [], ranOn }: StepResult): string[] {
  return [...new Set(missingBackups.map(({ why }) => why))].map((reason) => {
    const paths = [...new Set(missingBackups.filter(({ why }) => why === reason).map(({ path }) => path))];
    const more = paths.length > PATHS_SHOWN ? ` and ${paths.length - PATHS_SHOWN} more` : '';
    const where = ranOn === undefined ? '' : ` on ${ranOn}`;
    const named = `${paths.slice(0, PATHS_SHOWN).join(', ')}${more}${where}`;
    return `No backup of ${named}, so a rollback cannot put it back: ${WHY_NO_BACKUP[reason]}.`;
  });
}
