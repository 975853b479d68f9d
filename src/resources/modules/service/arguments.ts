import { z } from 'zod';
import { withRule } from '../../api/platform-rules.js';

const nameMatching = (pattern: RegExp): z.ZodString =>
  z
    .string()
    .regex(pattern, 'must be the name of one service')
    .refine((name) => !/@(?:\.\w+)?$/.test(name), 'must name an instance after the "@"')
    .describe('The service.');

export const serviceName = nameMatching(/^\w[\w:.@+$\\-]*$/);

/** A service's name on any platform. Only on Windows may it contain spaces and parentheses. */
export const anyServiceName = withRule(nameMatching(/^\w[\w:.@+$\\ ()-]*(?<! )$/), {
  flawOn: (platform, name: string) =>
    platform === 'posix' && /[ ()]/.test(name)
      ? 'must be the name of one service on a posix host'
      : undefined,
}).describe('The service.');

export const enable = z
  .boolean()
  .optional()
  .describe('Whether it starts at boot. Without it, that is left as it is.');
