#!/usr/bin/env node
import { createRequire } from 'node:module';

const load = createRequire(import.meta.url)('./load.cjs');
const onlyText = /^(-V|--version|help(\0\w+)?|(\w+\0)?(-h|--help))$/.test(process.argv.slice(2).join('\0'));
await load(onlyText ? 'usage' : 'core')
  .cli()
  .main();
