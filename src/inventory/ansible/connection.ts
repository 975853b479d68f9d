// Turns Ansible's connection variables into a host's settings.
import { nodeOf, type Entry } from '../../input/node.js';
import { InputError, type Origin, type Problem } from '../../input/problem.js';
import { bind } from '../../input/schema/bind.js';
import { Scalar, type Value, type ValueMap } from '../../input/value.js';
import { Secret, type Secrets } from '../../secrets/index.js';
import { defaultsSchema, type Layer, type Settings } from '../settings.js';
import type { SshOption } from '../../transport/ssh-config/index.js';
import { FailedVar, VarTemplate } from '../tags.js';
import { refuse } from './graph.js';
import { parseSshArguments } from './ssh-arguments.js';

/** The variables for each setting, without `ansible_`. If a host has several, the last one here wins, as in Ansible. */
const LOGIN = {
  host: ['host', 'ssh_host'],
  port: ['port', 'ssh_port'],
  user: ['user', 'ssh_user'],
  identity_file: ['private_key_file', 'ssh_private_key_file'],
  password: ['password', 'ssh_pass', 'ssh_password'],
  sudo: ['become'],
  sudo_password: ['become_password', 'become_pass', 'sudo_pass'],
} as const;

const prefixed = (names: readonly string[]): string[] => names.map((name) => `ansible_${name}`);
const LOGIN_VARS = prefixed(Object.values(LOGIN).flat());
const PASSWORD_VARS = prefixed([...LOGIN.password, ...LOGIN.sudo_password]);

/** Returns the login variables that an inventory script gave a host. They become settings and nothing else. */
export const scriptLoginVars = (layers: readonly Layer[]): string[] =>
  LOGIN_VARS.filter((name) => layers.findLast((layer) => layer.vars?.has(name))?.ansible === 'script');

/** Makes secrets of the passwords among a host's vars. */
export function withSecretPasswords(written: ValueMap, secrets: Secrets): ValueMap {
  const vars = new Map(written);
  for (const name of PASSWORD_VARS) {
    const value = vars.get(name);
    if (!(value instanceof Scalar) || value instanceof Secret || value instanceof VarTemplate) continue;
    const read = (): string => {
      secrets.learn(value.text);
      return value.text;
    };
    vars.set(name, new Secret(read));
  }
  return vars;
}

interface Variable {
  readonly name: string;
  readonly scalar: Scalar;
  readonly layer: Layer;
  readonly at: Origin;
}

/**
 * Returns the host's layers, in which each one that sets a connection variable is followed by one with that setting.
 * `problems` are the variables that tssh cannot honour.
 */
export function withConnection(
  host: string,
  layers: readonly Layer[],
  render: (name: string) => Value | undefined,
): { layers: Layer[]; problems: Problem[]; warnings: Problem[] } {
  const added = new Map<Layer, Layer[]>();
  const problems: Problem[] = [];
  const warnings: Problem[] = [];

  function read(name: string): Variable | undefined {
    const layer = layers.findLast((each) => (each.ansible ?? each.level === '--var') && each.vars?.has(name));
    const written = layer?.vars?.get(name);
    if (!layer || !written) return undefined;
    const vars = layer.node?.kind === 'map' ? layer.node.entries.get('vars')?.node : undefined;
    const at = (vars?.kind === 'map' && vars.entries.get(name)?.keyAt) || {
      file: '--var',
      line: 1,
      text: name,
    };
    const scalar = written instanceof VarTemplate ? render(name) : written;
    if (scalar instanceof FailedVar) throw scalar.error;
    if (!(scalar instanceof Scalar)) return refuse(at, `${name} must be one value, not a list or a map.`);
    return scalar instanceof Secret || (scalar.value ?? '') !== '' ? { name, scalar, layer, at } : undefined;
  }

  /** Calls `use` with the last of these variables that the host has, or else with `fallback`. */
  function given(names: readonly string[], use: (variable: Variable) => void, fallback?: Variable): void {
    try {
      const variable =
        prefixed(names).reduceRight<Variable | undefined>((found, name) => found ?? read(name), undefined) ??
        fallback;
      if (variable) use(variable);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      problems.push(...error.problems);
    }
  }

  function add({ layer, at }: Variable, settings: Settings): void {
    const entry: Entry = { keyAt: at, node: nodeOf(Scalar.of(null), at) };
    const node = {
      kind: 'map',
      at,
      entries: new Map(Object.keys(settings).map((key) => [key, entry])),
    } as const;
    const { level, group } = layer;
    added.set(layer, [...(added.get(layer) ?? []), { level, group, ansible: 'file', settings, node }]);
  }

  function set(variable: Variable, setting: string, value: Value = variable.scalar): void {
    const bound = bind(nodeOf(new Map([[setting, value]]), variable.at), defaultsSchema, {
      what: variable.name,
      noun: 'setting',
    });
    if (!bound.ok) throw new InputError('inventory', bound.problems);
    add(variable, bound.value);
  }

  const only =
    (allowed: RegExp, advice: string) =>
    ({ name, scalar, at }: Variable): void => {
      if (!allowed.test(scalar.text)) refuse(at, `tssh cannot honour ${name}=${scalar.text}. ${advice}`);
    };

  let becomes = false;
  given(LOGIN.sudo, (variable) => add(variable, { sudo: (becomes = flagOf(variable)) }));
  // Ansible passes the address to ssh, which takes a user from `user@host` unless `ansible_user` gives one.
  const setAddress = (variable: Variable): void => {
    const [, user, address] = /^(.+)@(.*)$/.exec(variable.scalar.text) ?? [];
    set(variable, 'host', address === undefined ? variable.scalar : Scalar.of(address));
    if (user !== undefined && !prefixed(LOGIN.user).some(read)) set(variable, 'user', Scalar.of(user));
  };
  const own = layers.find(({ level, ansible }) => level === 'host' && ansible);
  const named: Variable | undefined =
    host.includes('@') && own?.node
      ? { name: host, scalar: Scalar.of(host), layer: own, at: own.node.at }
      : undefined;
  given(LOGIN.host, setAddress, named);
  for (const [setting, names] of Object.entries(LOGIN))
    if (setting !== 'sudo' && setting !== 'host') given(names, (variable) => set(variable, setting));
  given(['become_user', 'sudo_user'], (variable) => {
    set(variable, 'sudo_user');
    if (
      variable.scalar.text === 'root' ||
      layers.some(({ settings }) => 'sudo' in settings) ||
      read('ansible_become')
    )
      return;
    const message = `${variable.name} has no effect, so steps run as the user who logs in. Set ansible_become to true, or to false if that is meant.`;
    warnings.push({ message, at: variable.at });
  });
  given(['timeout', 'ssh_timeout'], (variable) => set(variable, 'connect_timeout'));
  given(['host_key_checking', 'ssh_host_key_checking'], (variable) =>
    add(variable, { host_key_check: flagOf(variable) ? 'strict' : 'accept-new' }),
  );
  given(['shell_type'], (variable) => {
    if (/^(?:powershell|cmd)$/.test(variable.scalar.text)) add(variable, { platform: 'windows' });
  });
  given(['connection'], (variable) => {
    only(
      /^(?:ansible\.\w+\.)?(?:ssh|smart|paramiko(?:_ssh)?|local)$/,
      'It connects by ssh or local.',
    )(variable);
    if (variable.scalar.text.endsWith('local')) add(variable, { transport: 'local' });
  });
  const ifBecomes =
    (check: (variable: Variable) => void) =>
    (variable: Variable): void => {
      if (becomes) check(variable);
    };
  given(
    ['become_method'],
    ifBecomes(only(/^(?:\w+\.\w+\.)?(?:sudo|doas)$/, 'It changes user with sudo or doas.')),
  );
  given(
    ['become_exe', 'sudo_exe'],
    ifBecomes(only(/^(?:\/usr\/bin\/)?(?:sudo|doas)$/, 'It runs the sudo or doas on the PATH.')),
  );
  given(
    ['become_flags', 'sudo_flags'],
    ifBecomes(only(/^(?:-[HSn]+\s*)+$/, 'It runs sudo with -H and no other flags.')),
  );
  given(
    ['ssh_executable'],
    only(/^(?:\/usr\/bin\/)?ssh$/, 'It uses its own client, or the ssh on the PATH.'),
  );
  for (const name of [
    'private_key',
    'ssh_private_key',
    'private_key_passphrase',
    'ssh_private_key_passphrase',
    'sshpass_prompt',
  ])
    given([name], ({ name: whole, at }) =>
      refuse(at, `tssh cannot honour ${whole}. Add the key to an SSH agent.`),
    );

  // ssh takes the first value of an option, and Ansible passes the variables in this order.
  const options: SshOption[] = [];
  const addOption = (variable: Variable, keyword: string, value: string): void => {
    options.push({ keyword, value, file: variable.at.file, line: variable.at.line });
  };
  given(['ssh_pkcs11_provider'], (variable) => addOption(variable, 'PKCS11Provider', variable.scalar.text));
  for (const name of ['ssh_args', 'ssh_common_args', 'ssh_extra_args']) {
    given([name], (variable) => {
      const parsed = parseSshArguments(variable.scalar.text);
      if (typeof parsed === 'string') refuse(variable.at, `${variable.name} ${parsed}.`);
      for (const [keyword, value] of parsed) {
        if (keyword === 'F') set(variable, 'ssh_config', Scalar.of(value));
        else addOption(variable, keyword, value);
      }
    });
  }
  const withOptions: Layer[] =
    options.length > 0 ? [{ level: 'host', settings: {}, sshOptions: options }] : [];
  return {
    layers: [...layers.flatMap((layer) => [layer, ...(added.get(layer) ?? [])]), ...withOptions],
    problems,
    warnings,
  };
}

function flagOf({ name, scalar, at }: Variable): boolean {
  if (/^(?:y|yes|on|1|true|t)$/i.test(scalar.text)) return true;
  return /^(?:n|no|off|0|false|f)$/i.test(scalar.text) ? false : refuse(at, `${name} must be true or false.`);
}
