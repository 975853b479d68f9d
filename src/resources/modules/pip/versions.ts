import { satisfies } from '@renovatebot/pep440';

/** Whether the installed version satisfies a PEP 440 specifier. As in pip, an installed pre-release counts. */
export const meets = (installed: string | undefined, versions: string): boolean =>
  installed !== undefined && (versions === '' || satisfies(installed, versions, { prereleases: true }));
