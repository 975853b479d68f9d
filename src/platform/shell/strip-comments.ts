/**
 * Drops comment lines and indentation from shell or PowerShell text before it is sent. This keeps requests small,
 * which matters because bash reads a pipe one byte at a time. A comment after code on the same line stays.
 */
export const stripComments = (script: string): string => script.replace(/^\s*(?:#.*\n)?/gm, '');
