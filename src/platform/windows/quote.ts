/** One argument of a command line, as a program's C runtime reads it back. */
export const quoteArgument = (word: string): string =>
  /^[^\s"]+$/.test(word)
    ? word
    : `"${word.replace(/(\\*)("|$)/g, (_, slashes: string, end: string) => slashes + slashes + (end && '\\"'))}"`;

export const commandLine = (argv: readonly string[]): string => argv.map(quoteArgument).join(' ');

/**
 * Quotes one argument for PowerShell, which also treats typographic quotes as quotes. `-Name` stays a
 * parameter.
 */
export const quoteForPowerShell = (word: string): string =>
  /^-[A-Za-z]\w*$/.test(word) ? word : `'${word.replace(/['\u2018-\u201b]/g, '$&$&')}'`;
