import { realpathSync } from 'node:fs';
import Module from 'node:module';
import { join, parse } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { StateDefinition } from '../../resources/api/state.js';
import type { Problem } from '../../input/problem.js';
import type { SaltPlugin } from '../../salt/setup.js';
import type { TemplateHelper } from '../../template/index.js';
import { describeError, loadProblem, type PluginFile } from './error-location.js';
import { readExports } from './exports.js';
import { wrapHelper, wrapState } from './wrap.js';
import { importFile } from './import-file.js';
import type { Plugins } from './index.js';

let hooked = false;

export async function loadFiles(root: string, names: readonly string[]): Promise<Plugins> {
  if (!hooked) Module.register(new URL('plugin-hooks.mjs', import.meta.url));
  hooked = true;

  const functions: StateDefinition[] = [];
  const helpers = new Map<string, TemplateHelper>();
  const salt: SaltPlugin[] = [];
  const files = new Map<string, string>();
  const problems: Problem[] = [];
  for (const name of names) {
    const file: PluginFile = { path: join(root, 'plugins', name), shown: `plugins/${name}` };
    const claim = (declared: string): string => {
      const earlier = files.get(declared);
      if (earlier !== undefined)
        throw new Error(`"${declared}" is already declared in ${earlier}. Rename one.`);
      files.set(declared, file.shown);
      return declared;
    };
    try {
      const url = `${pathToFileURL(realpathSync(file.path)).href}?tssh-plugin`;
      const found = await readExports((await importFile(url)) as Record<string, unknown>);
      for (const definition of found.functions) {
        claim(definition.name);
        functions.push(wrapState(definition, file));
      }
      for (const [key, helper] of found.helpers) helpers.set(claim(key), wrapHelper(helper, file));
      if (!found.salt) continue;
      for (const key of found.salt.functions.keys()) claim(`salt['${key}']`);
      for (const key of found.salt.grains.keys()) claim(`grains['${key}']`);
      salt.push({
        ...found.salt,
        name: parse(name).name,
        describeError: (error) => describeError(error, file),
      });
    } catch (error) {
      problems.push(loadProblem(error, file));
    }
  }
  return { functions, helpers, salt, files, problems };
}
