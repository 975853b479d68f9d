import { afterAll, vi } from 'vitest';
import { cleanUpFile } from './clean-up.js';

afterAll(async () => {
  // The next test file may run in this process.
  vi.useRealTimers();
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
  await cleanUpFile();
});
