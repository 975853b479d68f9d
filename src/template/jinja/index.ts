// Jinja with Python's values. The values themselves are in source/python/.
export { createEnvironment, type Environment, type Rendering } from './environment.js';
export { JinjaError, type StackEntry } from './error.js';
export { writeJson, type JsonOptions } from './formats/json-writer.js';
export { writeYaml, type YamlOptions } from './formats/yaml-writer.js';
export type { EnvironmentOptions, RenderOptions, SyntaxOptions, TemplateLoader } from './options.js';
