import { parse } from 'yaml';
import { defineFunction, PyError, pyFromJson } from '../../../src/python/index.js';
import { createEnvironment } from '../../../src/template/jinja/index.js';

/** Gives its argument back after a turn of the event loop, as a host would. */
const later = defineFunction('later', ['value'], async ([value]) => value);

function loadYaml(text) {
  try {
    return pyFromJson(parse(text));
  } catch (error) {
    throw new PyError('Bad YAML.', error.linePos[0].line);
  }
}

export function makeEnvironment(files = {}, options = {}) {
  const known = new Map(Object.entries(files).map(([path, text]) => [path, { path, text }]));
  return createEnvironment({
    loadTemplate: (name) => known.get(name),
    loadYaml,
    ...options,
    globals: new Map([['later', later], ...Object.entries(options.globals ?? {})]),
  });
}

export function rendering(source, { files = {}, variables = {}, options = {} } = {}) {
  const values = new Map(Object.entries(variables).map(([name, value]) => [name, pyFromJson(value)]));
  return makeEnvironment(files, options).render({ path: 'main.sls', text: source }, values);
}

export const render = async (source, more?) => (await rendering(source, more)).text;
