// Python's `re`, on JavaScript's engine:
//
//   const pattern = compilePattern('^(?P<key>\\w+)=.*', FLAGS.MULTILINE);
//   substitute(text, findMatches(pattern, text), parseReplacement('\\g<key>=1', pattern));
export { findMatchesBounded, findMatchesNow, searchBounded } from './bounded.js';
export { FLAGS, parseFlags } from './flags.js';
export { findMatches, type Match } from './matches.js';
export { PatternError } from './reader.js';
export { expand, parseReplacement, substitute } from './replacement.js';
export { compilePattern, type Pattern } from './translate.js';

/** `re.escape` */
export const escapePattern = (text: string): string => text.replace(/[()[\]{}?*+\-|^$\\.&~#\t-\r ]/g, '\\$&');
