import { afterAll } from 'vitest';
import { cleanUpFile } from './clean-up.js';

afterAll(cleanUpFile);
