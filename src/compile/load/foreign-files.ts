import { InputError } from '../../input/problem.js';
import { linesOf } from '../../input/yaml/yaml.js';
import type { TemplateFile } from '../../template/renderer.js';

const FIRST_CONTENT = /^(?!---|%)[ \t]*[^\s#].*/m;
const PLAY_KEY = /^[- ] (?:hosts|tasks|roles|import_playbook):/m;
const TASK_KEY = /^[- ] (?:name|block|when|(?:include|import)_(?:tasks|role)|\w+\.\w+\.\w+):/m;

/**
 * Throws if a state file is an Ansible playbook or task list. Those are lists, which no state is. It goes by the text,
 * because their Jinja would fail as Handlebars first.
 */
export function refuseAnsible({ path, text }: TemplateFile): void {
  const first = FIRST_CONTENT.exec(text);
  if (!first?.[0].startsWith('- ')) return;
  const kind = PLAY_KEY.test(text) ? 'playbook' : TASK_KEY.test(text) ? 'task list' : undefined;
  if (!kind) return;
  throw new InputError('states', {
    message:
      `this is an Ansible ${kind}, which tssh does not run. A state is a map of ids to state functions, as in ` +
      `"nginx: pkg.installed", and top.yaml chooses its hosts. The manual's Ansible guide maps modules to functions.`,
    at: linesOf(path, text)(text.slice(0, first.index).split('\n').length),
  });
}
