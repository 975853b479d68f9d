import { randomBytes } from 'node:crypto';
import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { z } from 'zod';
import { sha256Of } from '../../platform/api/content.js';
import type { Facts } from '../../platform/api/facts.js';
import { dataFolder, makeDataFolder } from '../../project/data-folder.js';
import type { Project } from '../../project/open.js';

export interface SeenFacts {
  readonly facts: Facts;
  readonly seen: Date;
}

/** Made on first use, since few runs read such a file. Text has only the characters that a gathered fact can have. */
function fileSchema(host: string): z.ZodType<{ seen: string; facts: Facts }> {
  const text = z.string().regex(/^[\w.+/@ :\\-]*$/);
  const scalar = z.union([text, z.number(), z.null()]);
  const fact = z.union([scalar, z.array(scalar), z.record(text, z.array(text))]);
  return z.object({
    version: z.literal(1),
    host: z.literal(host),
    seen: z.iso.datetime(),
    facts: z.record(text, fact),
  });
}

/** Named by a hash, because a host's name may be `..`, and two inventories may use one name for different machines. */
function fileOf({ root, given }: Project, host: string): string {
  const inventory = given.inventory.map((path) => relative(root, path)).sort();
  const digest = sha256Of(JSON.stringify([inventory, host])).slice(0, 32);
  return join(dataFolder(root, 'facts'), `${host.replace(/\W/g, '_').slice(0, 64)}-${digest}.json`);
}

/** Keeps a host's facts for a later run that cannot reach it. Returns the reason if that fails. */
export function keepFacts(project: Project, host: string, facts: Facts): string | undefined {
  const file = fileOf(project, host);
  const partial = `${file}.${randomBytes(4).toString('hex')}`;
  const reported = Object.fromEntries(Object.entries(facts).filter(([name]) => name !== 'id'));
  try {
    makeDataFolder(project.root, 'facts');
    try {
      writeFileSync(partial, JSON.stringify({ version: 1, host, seen: new Date(), facts: reported }), {
        mode: 0o600,
      });
      renameSync(partial, file);
    } finally {
      rmSync(partial, { force: true });
    }
    return undefined;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code ?? String(error);
  }
}

/** Returns the facts that were kept last, or a sentence that says why there are none. */
export function lastSeenFacts(project: Project, host: string): SeenFacts | string {
  const file = fileOf(project, host);
  try {
    const { seen, facts } = fileSchema(host).parse(JSON.parse(readFileSync(file, 'utf8')));
    return { facts: { id: host, ...facts }, seen: new Date(seen) };
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ENOENT'
      ? 'No earlier run has seen them.'
      : `Those last seen cannot be used: ${file} is unreadable, damaged or from a later tssh.`;
  }
}
