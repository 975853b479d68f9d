// Python's values, shared by the Jinja evaluator and by the Salt code that gives it data and functions.
export { after, mapSequentially, type Awaitable } from './awaitable.js';
export { compare, equals } from './compare.js';
export { deepCopy, pyFromJson, pyFromValue, pyToJson } from './convert.js';
export { defineFunction, NO_KEYWORDS, PyFunction } from './function.js';
export { escapeCodePoint, repr, reprFloat, str } from './repr.js';
export { checkNesting, checkTextLength, joinChecked } from './limits.js';
export * from './values.js';
