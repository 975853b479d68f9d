import { satisfies } from '@renovatebot/pep440';

/** By PEP 440. As for pip, a pre-release counts once it is installed. */
export const meets = (installed: string | undefined, versions: string): boolean =>
  installed !== undefined && (versions === '' || satisfies(installed, versions, { prereleases: true }));
