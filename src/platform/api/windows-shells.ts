export type WindowsShell = 'cmd' | 'powershell' | 'pwsh';

const SHELLS: readonly WindowsShell[] = ['cmd', 'powershell', 'pwsh'];

/** Takes a name in any case, with or without `.exe`. */
export const windowsShellOf = (name: string): WindowsShell | undefined =>
  SHELLS.find((shell) => shell === name.toLowerCase().replace(/\.exe$/, ''));
