// Chooses the HTTP proxy for a download. Import it dynamically: its libraries load Node's HTTP and TLS.
import type { Agent } from 'node:http';
import { HttpProxyAgent } from 'http-proxy-agent';
import { HttpsProxyAgent } from 'https-proxy-agent';
import { getProxyForUrl } from 'proxy-from-env';

export interface HttpProxy {
  readonly agent: Agent;
  /** Names the proxy in a message, without its user and password. */
  readonly shown: string;
}

/** Returns the proxy that HTTP_PROXY or HTTPS_PROXY sets for `url`, unless NO_PROXY exempts its host. */
export function proxyFor(url: URL, timeoutMs: number): HttpProxy | undefined {
  const isSecure = url.protocol === 'https:';
  const lowerCase = isSecure ? 'https_proxy' : 'http_proxy';
  const variable = [lowerCase, lowerCase.toUpperCase()].find((name) => process.env[name]);
  // `getProxyForUrl` is asked only about NO_PROXY. Its result would add ALL_PROXY, which is mostly SOCKS,
  // and would take a bare `host:port` in HTTPS_PROXY for a proxy that itself speaks TLS.
  if (!variable || !getProxyForUrl(url.href)) return undefined;
  const proxy = proxyUrlIn(variable);
  const options = { timeout: timeoutMs };
  return {
    agent: isSecure ? new HttpsProxyAgent(proxy, options) : new HttpProxyAgent(proxy, options),
    shown: `the proxy ${proxy.origin} of ${variable}`,
  };
}

function proxyUrlIn(variable: string): URL {
  const value = process.env[variable] ?? '';
  const text = value.includes('://') ? value : `http://${value}`;
  // An unescaped `/`, `?` or `#` in a password would make its first part the port, which messages show.
  if (/^https?:\/\/(?:[^/\\?#%]|%[\da-f]{2})+\/?$/i.test(text) && URL.canParse(text)) return new URL(text);
  throw new Error(
    `${variable} must be http://[USER:PASSWORD@]HOST:PORT, or the same with https. Percent-encode any / ? # or % in the password`,
  );
}
