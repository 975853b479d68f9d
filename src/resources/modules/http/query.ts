import { z } from 'zod';
import type { Host } from '../../../platform/api/host.js';
import { duration } from '../../../input/schema/duration.js';
import { listOf, oneLine, plainText } from '../../api/arguments.js';
import { isUrl, shownUrl } from '../../files/source/download.js';
import { defineState } from '../../api/state.js';
import { ownsNothing } from '../../api/things.js';
import { cannot, change, failed, failureOf, unchanged, type Verdict } from '../../api/verdict.js';
import poll from './poll.sh';

const status = z.int().min(100).max(599);

const requestArguments = {
  name: oneLine
    .refine((url) => isUrl(url) && URL.canParse(url), 'must be an http or https URL')
    .describe('The URL, as the host sees it.'),
  status: z
    .union([status, z.array(status).min(1)])
    .optional()
    .describe('The status wanted, or a list. Without it or `match`, any from 200 to 299.'),
  match: oneLine.min(1).optional().describe('Text that a line in the first MiB of the body must hold.'),
  match_type: z.enum(['string', 'pcre']).default('string').describe('Whether `match` is text or a pattern.'),
  method: z
    .string()
    .regex(/^[A-Za-z]+$/, 'must be a method, such as POST')
    .toUpperCase()
    .default('GET')
    .describe('The method.'),
  header_dict: z
    .record(z.string().regex(/^[\w-]+$/, 'must be the name of a header'), oneLine)
    .default({})
    .describe('Headers, as a map.'),
  header_list: z
    .array(oneLine.regex(/^[\w-]+:/, 'must be "Name: value"'))
    .default([])
    .describe('Headers, as lines.'),
  data: plainText.optional().describe('The body to send.'),
  username: oneLine.optional().describe('For basic authentication.'),
  password: oneLine.default('').describe('Its password.'),
  verify_ssl: z.boolean().default(true).describe("With `false`, any server's certificate is accepted."),
  request_timeout: duration.default(10_000).describe('How long one request may take.'),
};

type Request = z.output<z.ZodObject<typeof requestArguments>>;
type CurlOption = readonly [name: string, value?: string];

/** The options of a request that needs curl. wget could take them only as arguments, which would expose secrets. */
const curlOptions = (request: Request): CurlOption[] => [
  ...(request.method === 'HEAD' ? [['head'] as const] : []),
  ...(['GET', 'HEAD'].includes(request.method) ? [] : [['request', request.method] as const]),
  ...Object.entries(request.header_dict).map(([name, value]) => ['header', `${name}: ${value}`] as const),
  ...request.header_list.map((line) => ['header', line] as const),
  ...listOf(request.data).map((data) => ['data-raw', data] as const),
  ...listOf(request.username).map((user) => ['user', `${user}:${request.password}`] as const),
];

const ESCAPES: Readonly<Record<string, string>> = { '\n': 'n', '\r': 'r' };
const configLine = ([name, value]: CurlOption): string =>
  value === undefined
    ? name
    : `${name} = "${value.replace(/["\\\n\r]/g, (each) => `\\${ESCAPES[each] ?? each}`)}"`;

async function pollVerdict(
  request: Request,
  host: Host,
  waitMs: number,
  intervalMs: number,
): Promise<Verdict> {
  const [curl, wget] = await Promise.all([host.hasProgram('curl'), host.hasProgram('wget')]);
  const statuses = listOf(request.status);
  const follows = !statuses.some((code) => code >= 300 && code < 400);
  const options = curlOptions(request);
  if (!curl && !(wget && follows && options.length === 0 && !new URL(request.name).password))
    return cannot(
      `The host has no "curl"${wget ? ', which this request needs' : ' or "wget"'}. Install curl in an earlier step.`,
    );
  options.push(['url', request.name], ['proto', '=http,https']);
  if (follows) options.push(['location']);
  if (!request.verify_ssl) options.push(['insecure']);

  const url = shownUrl(request.name);
  const env = {
    client: curl ? 'curl' : 'wget',
    url: curl ? '' : request.name,
    insecure: request.verify_ssl ? '' : '1',
    statuses: statuses.join('|') || (request.match === undefined ? '2..' : '...'),
    match: request.match ?? '',
    syntax: request.match_type === 'pcre' ? '-P' : '-F',
    wait_for: String(Math.ceil(waitMs / 1000)),
    interval: String(Math.max(intervalMs, 100) / 1000),
    request_timeout: String(Math.max(1, Math.ceil(request.request_timeout / 1000))),
  };
  return change({
    todo: `ask ${url}`,
    done: `asked ${url}`,
    changes: {},
    onlyLooks: true,
    operations: [
      {
        kind: 'run',
        command: poll,
        env,
        stdin: options.map(configLine).join('\n'),
        starts: ['wget', env.url],
        label: `ask ${url}`,
      },
    ],
    after(_, results) {
      const [result] = results;
      const said = result && result.status !== 'stale' ? result.output : undefined;
      if (result?.status === 'done')
        return Promise.resolve(unchanged(`${url} answered ${said?.stdout.trim() ?? ''}`));
      const why =
        said?.exitCode === 1 && said.stdout ? (said.stdout + said.stderr).trim() : failureOf(results);
      const within = waitMs > 0 ? ` within ${waitMs / 1000} s` : '';
      return Promise.resolve(failed(`${url} did not answer as wanted${within}: ${why ?? ''}`));
    },
  });
}

export const httpQuery = defineState({
  name: 'http.query',
  summary: 'The host asks a URL once, with curl or wget, and the step fails unless the answer is as wanted.',
  example: 'http://localhost/health:\n  http.query:\n    - status: 200\n',
  platforms: ['posix'],
  effects: 'none',
  owns: ownsNothing,
  schema: z.strictObject(requestArguments),
  check: (args, host) => pollVerdict(args, host, 0, 0),
});

export const httpWait = defineState({
  name: 'http.wait_for_successful_query',
  summary:
    'The host asks a URL until the answer is as wanted. With `--batch`, a host that fails it stops the rollout.',
  example:
    'http://localhost:8080/health:\n  http.wait_for_successful_query:\n    - status: 200\n    - wait_for: 60\n',
  platforms: ['posix'],
  effects: 'none',
  owns: ownsNothing,
  schema: z.strictObject({
    ...requestArguments,
    wait_for: duration.default(300_000).describe('How long to keep asking.'),
    request_interval: duration.default(1000).describe('The pause between requests.'),
  }),
  check: (args, host) => pollVerdict(args, host, args.wait_for, args.request_interval),
});
