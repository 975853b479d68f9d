import {
  aboutSchema,
  holdSchema,
  noteSchema,
  readRecord,
  type Holder,
  type Ledger,
} from '../session/state-folder.js';

const holderOf = (session: string, who = ''): Holder => ({ job: session.replace(/\.[^.]*$/, ''), who });

/** Reads what a shell told of its state folder: in each field a kind and a name, and then its files' first lines. */
export function readLedger(fields: readonly Buffer[]): Ledger {
  const ledger: Ledger = { owed: [], leftovers: [] };
  for (const field of fields) {
    const [head = '', first = '', second = ''] = field.toString().split('\n');
    // These names go back into paths on the host.
    const [, kind, name = ''] = /^(\w+) (\w[\w.-]*)$/.exec(head) ?? [];
    if (kind === 'owed') ledger.owed.push({ ...readRecord(noteSchema, first), key: name });
    if (kind === 'holder') ledger.holder = holderOf(name, first);
    if (kind === 'dead') ledger.leftovers.push({ ...holderOf(name, first), session: name, journals: [] });
    if (kind === 'journal')
      ledger.leftovers.at(-1)?.journals.push({ about: readRecord(aboutSchema, first), ending: second });
    if (kind === 'hold') {
      const until = /^[1-9]\d{0,11}$/.test(name) ? Number(name) * 1000 : undefined;
      ledger.hold = { ...readRecord(holdSchema, first.replace(/^\d+ /, '')), until };
    }
  }
  return ledger;
}
