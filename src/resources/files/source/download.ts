import type { IncomingMessage } from 'node:http';
import { systemCode } from '../../../input/system-error.js';
import type { Content } from '../../../platform/api/content.js';
import { HostError } from '../../../platform/api/probe.js';
import type { Preparation } from '../../api/state.js';
import type { HttpProxy } from './proxy.js';
import { Spool } from './spool.js';

const MOST_REDIRECTS = 10;
const IDLE_TIMEOUT_MS = 60_000;
/** A failure is cached briefly, so that hosts running together share it but a step's `retry` downloads again. */
const FAILURE_KEPT_MS = 5000;

/** The source does not exist, so the next one in a `source` list is tried. */
export class NotFound extends HostError {}

export const isUrl = (reference: string): boolean => /^https?:\/\//i.test(reference);

/** Returns the URL for messages: without its password, or a query that may hold a token. */
export function shownUrl(url: string): string {
  const { origin, pathname } = new URL(url);
  return origin + pathname;
}

const downloads = (): Map<string, Promise<Content>> => new Map();

/** Downloads `url` to the controller, once per run. Rejects with a HostError. */
export function download(url: string, tree: Pick<Preparation, 'shared'>): Promise<Content> {
  const known = tree.shared(downloads);
  const begun = known.get(url);
  if (begun) return begun;
  const content = fetchContent(url).catch((error: unknown) => {
    setTimeout(() => known.delete(url), FAILURE_KEPT_MS).unref();
    throw error;
  });
  known.set(url, content);
  return content;
}

async function fetchContent(first: string): Promise<Content> {
  const { proxyFor } = await import('./proxy.js');
  let proxy: HttpProxy | undefined;
  try {
    let url = new URL(first);
    for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
      // A redirect may change the scheme or the host, so the proxy is chosen again for each URL.
      proxy = proxyFor(url, IDLE_TIMEOUT_MS);
      const response = await request(url, proxy);
      if (response.statusCode === 200) return await new Spool().add(response);
      response.destroy();
      url = redirectTarget(response, url);
      proxy = undefined;
    }
    throw new Error(`it redirects more than ${MOST_REDIRECTS} times`);
  } catch (error) {
    const through = proxy ? ` through ${proxy.shown}` : '';
    const message = `Cannot download ${shownUrl(first)}${through}: ${failureReason(error)}.`;
    throw error instanceof NotFound ? new NotFound(message) : new HostError(message);
  }
}

function failureReason(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  return error.message === 'aborted' ? 'it was cut short' : error.message || String(systemCode(error));
}

/** Returns where `response` redirects to. Throws if it is no redirect, or one from https to http. */
function redirectTarget({ statusCode = 0, statusMessage = '', headers }: IncomingMessage, from: URL): URL {
  const status = `HTTP ${statusCode} ${statusMessage}`.trim();
  if (statusCode === 404 || statusCode === 410) throw new NotFound(status);
  if (statusCode < 300 || statusCode > 399 || !headers.location) throw new Error(status);
  const next = new URL(headers.location, from);
  if (next.protocol !== 'https:' && next.protocol !== from.protocol)
    throw new Error(`it redirects to ${next.protocol}//${next.host}, which is not https`);
  return next;
}

// This avoids fetch(), which would decompress a .tar.gz that is served as gzip, and so change its hash.
async function request(url: URL, proxy: HttpProxy | undefined): Promise<IncomingMessage> {
  const { get } = url.protocol === 'https:' ? await import('node:https') : await import('node:http');
  const options = {
    agent: proxy?.agent ?? false,
    timeout: IDLE_TIMEOUT_MS,
    headers: { 'user-agent': 'tssh' },
  };
  return new Promise((resolve, reject) => {
    const sent = get(url, options, resolve);
    sent.on('error', reject);
    sent.on('timeout', () =>
      sent.destroy(new Error(`the server was silent for ${IDLE_TIMEOUT_MS / 1000} s`)),
    );
    // The agent replays a refused CONNECT as if the server had sent it. That reply came without TLS,
    // so its redirect or its 404 must not be believed.
    sent.on('proxyConnect', ({ statusCode }: { statusCode?: number }) => {
      if (statusCode !== undefined && statusCode !== 200)
        reject(new Error(`the proxy refused the connection with HTTP ${statusCode}`));
    });
  });
}
