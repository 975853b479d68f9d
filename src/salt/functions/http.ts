// `http.query`. As under Salt, the request comes from the host, or for a pillar from the controller.
import { LIMITS } from '../../input/limits.js';
import {
  isTruthy,
  iterate,
  NO_KEYWORDS,
  PyDict,
  PyError,
  PyFunction,
  str,
  type Keywords,
  type PyValue,
} from '../../python/index.js';
import { asDict, dictOf } from '../dicts.js';
import type { Minion } from '../minion.js';
import { posixHost } from './programs.js';

/** The second line only picks Salt's HTTP library or its logging. */
const TAKEN = new Set(
  `url method params data header_dict header_list username password verify_ssl ca_bundle decode decode_type status headers text raise_error timeout
  backend hide_fields agent`.split(/\s+/),
);
const DEFAULT_SECONDS = 60;

const ESCAPES: Readonly<Record<string, string>> = { '\n': 'n', '\r': 'r' };
const option = (name: string, value: string): string =>
  `${name} = "${value.replace(/["\\\n\r]/g, (each) => `\\${ESCAPES[each] ?? each}`)}"`;

const pairsOf = (value: PyValue, what: string): [string, string][] =>
  value === null
    ? []
    : asDict(value, what)
        .entries()
        .map(([key, item]) => [str(key), str(item)]);

/** The request as a curl configuration. It goes to curl's input, so that no secret is in the process list. */
function configurationOf(written: string, keywords: Keywords): string {
  const given = (key: string): PyValue => keywords.get(key) ?? null;
  if (!/^https?:\/\//i.test(written) || !URL.canParse(written))
    throw new PyError('http.query takes an http or https URL.');
  const url = new URL(written);
  for (const pair of pairsOf(given('params'), '"params"')) url.searchParams.append(...pair);
  const headers = [
    ...pairsOf(given('header_dict'), '"header_dict"').map((pair) => pair.join(': ')),
    ...iterate(given('header_list') ?? []).map(str),
  ];
  if (!headers.every((line) => /^[\w-]+:[^\r\n]*$/.test(line)))
    throw new PyError('A header must be one line, "Name: value".');
  const method = str(given('method') ?? 'GET').toUpperCase();
  if (!/^[A-Z]+$/.test(method)) throw new PyError(`"${method}" is no HTTP method.`);
  const data = given('data');
  const body = data instanceof PyDict ? new URLSearchParams(pairsOf(data, '"data"')).toString() : str(data);
  const optional = (key: string, name: string, value = str(given(key))): string[] =>
    given(key) === null ? [] : [option(name, value)];
  return [
    option('url', url.href),
    option('proto', '=http,https'),
    ...(url.protocol === 'https:' ? [option('proto-redir', '=https')] : []),
    option('max-time', str(given('timeout') ?? DEFAULT_SECONDS)),
    method === 'HEAD' ? 'head\noutput = /dev/null' : option('request', method),
    ...headers.map((line) => option('header', line)),
    ...optional('data', 'data-raw', body),
    ...optional('username', 'user', `${str(given('username'))}:${str(given('password') ?? '')}`),
    ...optional('ca_bundle', 'cacert'),
    ...optional('agent', 'user-agent'),
    ...(given('verify_ssl') === false ? ['insecure'] : []),
  ].join('\n');
}

interface Response {
  readonly status: number;
  readonly headers: PyDict;
  readonly body: string;
}

/** Returns the response, or why there is none. */
async function request(minion: Minion, url: string, keywords: Keywords): Promise<Response | string> {
  const stdin = configurationOf(url, keywords);
  const host = posixHost(minion, 'http.query');
  const [hasCurl, { exitCode, stdout, stderr }] = await Promise.all([
    host.hasProgram('curl'),
    host.inspect({
      command: ['sh', '-c', 'exec curl -q -sSgL -D /dev/fd/3 -K - 3>&2'],
      stdin,
      stdoutLimit: LIMITS.outputBytes + 1,
    }),
  ]);
  if (!hasCurl) throw new PyError('http.query needs "curl" on the host.');
  if (Buffer.byteLength(stdout) > LIMITS.outputBytes)
    throw new PyError(`http.query takes an answer of at most ${LIMITS.outputBytes / 1024} KiB.`);
  if (exitCode !== 0) return /^curl: .*/m.exec(stderr)?.[0] ?? `curl gave exit ${String(exitCode)}`;
  const [first = '', ...lines] = (stderr.split(/^(?=HTTP\/)/m).at(-1) ?? '').split(/\r?\n/);
  const fields = lines.map((line) => /^([\w-]+):\s*(.*)/.exec(line)).filter((field) => field !== null);
  const headers = new PyDict(fields.map(([, name = '', value = '']) => [name, value]));
  return { status: Number(first.split(' ')[1]), headers, body: stdout };
}

export const httpFunctions = (minion: Minion): PyFunction[] => [
  new PyFunction('http.query', async (args, keywords) => {
    const [url = keywords.get('url'), ...more] = args;
    if (url === undefined || more.length > 0)
      throw new PyError('http.query takes a URL, and all else by keyword.');
    const stray = [...keywords.keys()].find((key) => !TAKEN.has(key));
    if (stray !== undefined) throw new PyError(`The argument "${stray}" of http.query is not supported.`);
    const wants = (key: string): boolean => isTruthy(keywords.get(key) ?? false);
    const response = await request(minion, str(url), keywords);
    if (typeof response === 'string') return dictOf({ status: 0, error: response });
    const { status, headers, body } = response;
    // Trees read `body` without looking at the status, so an error page must not be in it.
    if (status >= 400 && keywords.get('raise_error') !== false)
      return dictOf({ status, error: `HTTP ${status}` });
    const result = dictOf({
      body,
      ...(wants('text') && { text: body }),
      ...(wants('status') && { status }),
      ...(wants('headers') && { headers }),
    });
    if (!wants('decode')) return result;
    const contentType = headers.entries().find(([name]) => str(name).toLowerCase() === 'content-type')?.[1];
    const written = str(keywords.get('decode_type') ?? 'auto');
    const format =
      written === 'auto' ? (/json|yaml|xml/.exec(str(contentType ?? ''))?.[0] ?? 'plain') : written;
    if (format === 'plain') return result.set('text', body);
    if (format !== 'json' && format !== 'yaml')
      throw new PyError(`http.query decodes json and yaml, not ${format}.`);
    return result.set('dict', await minion.evaluate(`body | load_${format}`, { body }));
  }),
];

/** The body at a URL, or undefined if the server has nothing there. */
export async function textAt(minion: Minion, url: string): Promise<string | undefined> {
  const response = await request(minion, url, NO_KEYWORDS);
  if (typeof response !== 'string' && response.status < 300) return response.body;
  if (typeof response !== 'string' && response.status === 404) return undefined;
  throw new PyError(
    `Cannot read from ${new URL(url).origin}: ${typeof response === 'string' ? response : `HTTP ${response.status}`}`,
  );
}
