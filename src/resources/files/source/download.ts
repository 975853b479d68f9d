import type { IncomingMessage } from 'node:http';
import type { Content } from '../../../platform/api/content.js';
import { HostError } from '../../../platform/api/probe.js';
import type { Preparation } from '../../api/state.js';
import { Spool } from './spool.js';

const MOST_REDIRECTS = 10;
const SILENCE_MS = 60_000;
/** Hosts in flight share a failure, and a step's `retry` gets a new try. */
const FAILURE_KEPT_MS = 5000;

export class NotFound extends HostError {}

export const isUrl = (reference: string): boolean => /^https?:\/\//i.test(reference);

/** Without a password, or a query that may hold a token. */
export function shownUrl(url: string): string {
  const { origin, pathname } = new URL(url);
  return origin + pathname;
}

const downloads = (): Map<string, Promise<Content>> => new Map();

/** Fetches to the controller, once a run. */
export function download(url: string, tree: Pick<Preparation, 'shared'>): Promise<Content> {
  const known = tree.shared(downloads);
  const begun = known.get(url);
  if (begun) return begun;
  const content = fetchContent(url).catch((error: unknown) => {
    setTimeout(() => known.delete(url), FAILURE_KEPT_MS).unref();
    const reason =
      error instanceof Error ? error.message || String(Reflect.get(error, 'code')) : String(error);
    const message = `Cannot download ${shownUrl(url)}: ${reason === 'aborted' ? 'it was cut short' : reason}.`;
    throw error instanceof NotFound ? new NotFound(message) : new HostError(message);
  });
  known.set(url, content);
  return content;
}

async function fetchContent(first: string): Promise<Content> {
  let url = new URL(first);
  for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
    const response = await request(url);
    const { statusCode = 0, statusMessage = '', headers } = response;
    if (statusCode === 200) return new Spool().add(response);
    response.destroy();
    const status = `HTTP ${statusCode} ${statusMessage}`.trim();
    if (statusCode === 404 || statusCode === 410) throw new NotFound(status);
    if (statusCode < 300 || statusCode > 399 || !headers.location) throw new Error(status);
    const next = new URL(headers.location, url);
    if (next.protocol !== 'https:' && next.protocol !== url.protocol)
      throw new Error(`it redirects to ${next.protocol}//${next.host}, which is not https`);
    url = next;
  }
  throw new Error(`it redirects more than ${MOST_REDIRECTS} times`);
}

// Not fetch(), which would unpack a .tar.gz that is served as gzip, and so spoil its hash.
async function request(url: URL): Promise<IncomingMessage> {
  const { get } = url.protocol === 'https:' ? await import('node:https') : await import('node:http');
  return new Promise((resolve, reject) => {
    const sent = get(url, { agent: false, timeout: SILENCE_MS, headers: { 'user-agent': 'tssh' } }, resolve);
    sent.on('error', reject);
    sent.on('timeout', () => sent.destroy(new Error(`the server was silent for ${SILENCE_MS / 1000} s`)));
  });
}
