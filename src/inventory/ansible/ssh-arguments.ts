// Turns the ssh arguments in Ansible's variables into options of the SSH configuration.
import { splitWords } from '../../python/shlex.js';

/** The flags that take a value, and the keyword that each stands for. `-F` names a configuration file. */
const VALUED = new Map(
  Object.entries({
    J: 'ProxyJump',
    i: 'IdentityFile',
    p: 'Port',
    l: 'User',
    c: 'Ciphers',
    m: 'MACs',
    b: 'BindAddress',
    I: 'PKCS11Provider',
    F: 'F',
    o: '',
  }),
);
const SWITCHES = new Map<string, readonly [string, string]>([
  ['A', ['ForwardAgent', 'yes']],
  ['a', ['ForwardAgent', 'no']],
  ['4', ['AddressFamily', 'inet']],
  ['6', ['AddressFamily', 'inet6']],
  ['K', ['GSSAPIAuthentication', 'yes']],
]);

/** These only tune ssh's speed, keepalives or messages. tssh keeps one connection open, with keepalives of its own. */
const TUNING_FLAGS = 'CqvtTx';
const TUNING =
  /^(?:Control(?:Master|Path|Persist)|Compression|LogLevel|ServerAlive\w+|TCPKeepAlive|ConnectionAttempts|RequestTTY)$/i;
/** tssh's connection carries its own shell and nothing else. */
const REFUSED =
  /^(?:(?:Local|Remote|Dynamic)Forward|RemoteCommand|Tunnel|SessionType|StdinNull|ForkAfterAuthentication)$/i;

export type SshArgument = readonly [keyword: string, value: string];

/** Returns the options, or what is wrong as the end of a sentence. */
export function parseSshArguments(text: string): SshArgument[] | string {
  const words = splitWords(text, false);
  if (!words) return 'has a quote that is not closed';
  const options: SshArgument[] = [];
  for (let word; (word = words.shift()) !== undefined;) {
    const [, flag = '', rest = ''] = /^-(\w)(.*)$/s.exec(word) ?? [];
    const keyword = VALUED.get(flag);
    const fixed = SWITCHES.get(flag);
    if (keyword === undefined) {
      if (fixed) options.push(fixed);
      else if (flag === '' || !TUNING_FLAGS.includes(flag))
        return `has ${JSON.stringify(word)}, which tssh cannot honour`;
      if (rest !== '') words.unshift(`-${rest}`);
      continue;
    }
    const given = rest || (words.shift() ?? '');
    const [, name = '', value = ''] = keyword
      ? ['', keyword, given]
      : (/^\s*(\w+)[\s=]+(.*)$/.exec(given) ?? []);
    if (value === '') return `has a -${flag} without a value`;
    if (REFUSED.test(name) || /^ForwardX11=y/i.test(`${name}=${value}`))
      return `sets ${name}, which tssh cannot honour`;
    if (!TUNING.test(name)) options.push([name, flag === 'i' ? `"${value}"` : value]);
  }
  return options;
}
