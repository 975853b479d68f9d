const ROOT = /^(?:[a-z]:[\\/]|[\\/]{2}[^\\/?.][^\\/]*[\\/]+[^\\/]+(?:[\\/]|$))/i;
const DEVICE = /^(?:con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[1-9\u00b9\u00b2\u00b3]) *(?:\.|$)/i;

/** Whether the path begins with a drive, or with a server and its share. */
export const isWindowsPath = (path: string): boolean => ROOT.test(path);

/** What follows the drive or share. */
export const belowRoot = (path: string): string => path.replace(ROOT, '');

/**
 * Says why Windows would refuse a path or mistake it for another. The text completes the sentence "The path
 * ...".
 */
export function windowsNameFlaw(path: string): string | undefined {
  for (const name of belowRoot(path).split(/[\\/]/)) {
    const [forbidden] = /[<>:"|?*\p{Cc}]/u.exec(name) ?? [];
    if (forbidden !== undefined) return `holds ${JSON.stringify(forbidden)}, which Windows allows in no name`;
    if (/[. ]$/.test(name) && name !== '.' && name !== '..')
      return `holds the name "${name}", whose last character Windows would drop`;
    if (DEVICE.test(name)) return `holds the name "${name}", which is a device to Windows`;
  }
  return undefined;
}
