// A Jinja implementation with Python's values (src/python/), because Salt formulas rely on Python's methods, truth
// rules and formatting, which JavaScript's Jinja libraries lack.
//
// syntax/ parses a template to a tree. evaluate/ compiles the tree once to closures, which every host then runs
// with its own variables: a `Frame` is a scope, and a `Run` is one rendering. A closure returns a promise only if
// it has to wait, as for `salt['cmd.run']`. `Output` remembers which template line wrote each piece of text, so
// that an error in the rendered YAML names the line that the user wrote.
//
// filters/ has the filters and tests, python/ the operators and methods, and formats/ the serializers.
export { createEnvironment, type Environment, type Rendering } from './environment.js';
export { JinjaError } from './error.js';
export type { SyntaxOptions, TemplateLoader } from './options.js';
