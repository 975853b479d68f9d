import type { DeferredCleanup, StateFolderCalls } from '../../session/connection.js';
import { HostError } from '../../api/probe.js';
import { ERRANDS, GUARDING, WRITING } from '../library.js';
import { quote, quoteAll } from '../quote.js';
import type { Part } from '../../shell/reply-reader.js';
import { readKept, undoFolder } from '../../shell/undo-log.js';
import { readLedger } from '../../shell/read-snapshot.js';
import { owing } from './safeguards.js';

export interface ErrandSetting {
  readonly host: string;
  readonly folder: string;
  /** Gives those of these libraries that the shell has not had yet. */
  readonly load: (...libraries: string[]) => string;
  readonly request: (lines: readonly string[]) => Promise<Part[]>;
}

export function choreLines(
  { settle, forget, sweep }: DeferredCleanup,
  load: ErrandSetting['load'],
): string[] {
  const notes = settle.map((key) => `"$t_state"/owed/${quote(key)}`).join(' ');
  return [
    ...(settle.length > 0 ? [`rm -f -- ${notes}`] : []),
    ...(forget.length > 0 ? [load(WRITING), `tssh_forget ${forget.join(' ')}`] : []),
    ...(sweep.length > 0 ? [load(ERRANDS), `tssh_sweep ${quoteAll(sweep)}`] : []),
  ];
}

export function errandsOf({ host, folder, load, request }: ErrandSetting): StateFolderCalls {
  async function run(before: readonly string[], script: string): Promise<readonly Buffer[]> {
    const [part] = await request([...before, `{\n${script}\n} 2>&1 </dev/null`, 'tssh_mark $?']);
    if (part?.word === '0') return part.fields;
    throw new HostError(`In the state folder ${folder}: ${part?.fields.join('').trim() ?? ''}`);
  }
  return {
    async owe(notes, chores) {
      await run([...choreLines(chores, load), load(WRITING)], owing(notes).join(' &&\n') || ':');
    },
    async decide(guard, verdict) {
      const said = await run([load(GUARDING)], `tssh_decide ${quoteAll([guard, verdict])}`);
      const [ruling, ...trouble] = said.join('').trim().split('\n');
      return { reverted: ruling !== 'confirmed', trouble: trouble.join('\n') };
    },
    unlock: async () =>
      (await run([load(ERRANDS)], 'tssh_unlock')).flatMap((field) => readLedger([field]).lockOwner ?? []),
    async hold(hold, forMs = 0) {
      await run([load(ERRANDS)], `tssh_hold ${Math.ceil(forMs / 1000)} ${quote(JSON.stringify(hold))}`);
    },
    release: async () => readLedger(await run([load(ERRANDS)], 'tssh_release')).hold,
    async kept(job) {
      if (!folder) return null;
      const place = `${folder}/${undoFolder(job, host)}`;
      const log = quote(`${place}/log`);
      const [text, found] = await run([], `[ ! -e ${log} ] || { cat ${log} && tssh_field; }`);
      return found ? readKept(String(text), place) : null;
    },
  };
}
