import { packageContract } from './contract/index.js';

packageContract('dnf');
