import type { InventoryHost } from '../inventory/index.js';
import { isMap } from '../input/value.js';
import type { PyDict } from '../python/index.js';
import { asDict, dictOf, update } from './dicts.js';
import { pythonOfValue } from './python-values.js';

/** A minion's defaults. `master` is not among them, since a tree would write the wrong one into a configuration. */
const DEFAULTS = {
  __cli: 'salt-call',
  __role: 'minion',
  cachedir: '/var/cache/salt/minion',
  conf_file: '/etc/salt/minion',
  config_dir: '/etc/salt',
  extension_modules: '/var/cache/salt/minion/extmods',
  file_client: 'remote',
  pillarenv: null,
  pki_dir: '/etc/salt/pki/minion',
  saltenv: 'base',
  test: false,
};

/** The variable `opts`. The var `minion_opts` adds to it. */
export function optsOf({ name, vars }: InventoryHost): PyDict {
  const written = vars.get('minion_opts');
  const opts = dictOf({ id: name, ...DEFAULTS });
  return isMap(written) ? update(opts, asDict(pythonOfValue(written), 'minion_opts')) : opts;
}
