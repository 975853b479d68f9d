// A user's state function. install.test.ts compiles and runs it against the installed package.
import { defineState } from 'tssh';
import { z } from 'zod';

const greeting = defineState({
  name: 'greeting.present',
  summary: 'Finds every host already greeted.',
  platforms: ['posix'],
  schema: z.strictObject({ name: z.string() }),
  async check(args) {
    // @ts-expect-error The arguments get their type from the schema.
    void args.nmae;
    return { kind: 'right', because: `${args.name} is greeted` };
  },
});

console.log(greeting.name);
