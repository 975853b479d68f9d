import { z } from 'zod';

/** A name in a database server. It is always quoted, so it may hold any printable character. */
export const objectName = z.string().regex(/^\P{Cc}+$/u, 'must be a name, with no control characters');

export const serverPort = z.number().int().min(1).max(65535);

/** The items of a list, or of a text with commas between them. */
export const itemsOf = (given: string | readonly string[] = []): readonly string[] =>
  typeof given === 'string'
    ? given
        .split(',')
        .map((item) => item.trim())
        .filter(Boolean)
    : given;
