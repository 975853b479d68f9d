/** One word for a shell on the controller. */
export const quotedWord = (word: string): string => `'${word.replaceAll("'", `'\\''`)}'`;
