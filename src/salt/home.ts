import type { Facts } from '../platform/api/facts.js';

/** Expands a leading `~/` to the home of the user that tssh acts as, as Salt's `file` functions do. */
export const withHome = (path: string, { home }: Facts): string =>
  typeof home === 'string' ? path.replace(/^~(?=\/|$)/, () => home.replace(/\/$/, '')) : path;
