import { PyDict, type PyValue } from '../../python/index.js';

/** The first pattern that matches a function's name gives its result. */
const RESULTS: readonly (readonly [RegExp, () => PyValue])[] = [
  [/exists$|\.(?:is_|has_|contains|search|available|enabled|status)/, () => false],
  [/\.(?:missing|disabled)$/, () => true],
  [
    /^http\.query$/,
    () => new PyDict(Object.entries({ body: '', text: '', status: 200, dict: new PyDict() })),
  ],
  [/\.(?:info|info_installed|list_pkgs|interfaces|active|fstab|swaps|usage|renderer)$/, () => new PyDict()],
  [/\.(?:list_|readdir|find|getent|subnets|default_route|recv_|mod_list)|^d(?:ig|nsutil)\./, () => []],
  [/\.which/, () => null],
  [/\.retcode$/, () => 1],
  [/\.run_all$/, () => new PyDict(Object.entries({ retcode: 1, stdout: '', stderr: '' }))],
];

/** What `validate` takes for the answer of a function that asks a host: that of a host with nothing on it. */
export function standInFor(name: string): PyValue {
  const result = RESULTS.find(([pattern]) => pattern.test(name))?.[1];
  return result ? result() : '';
}
