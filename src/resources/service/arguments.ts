import { z } from 'zod';

export const serviceName = z
  .string()
  .regex(/^\w[\w:.@+$\\-]*$/, 'must be the name of one service')
  .refine((name) => !/@(?:\.\w+)?$/.test(name), 'must name an instance after the "@"')
  .describe('The service.');

export const enable = z
  .boolean()
  .optional()
  .describe('Whether it starts at boot. Without it, that is left as it is.');
