// The changes with which a rollback puts a path back.
import { contentOf, type Content } from '../../../platform/api/content.js';
import { formatMode, type FileEntry } from '../../../platform/api/files.js';
import type { Operation } from '../../../platform/api/operation.js';
import { change, failed, failureOf, succeeded, unchanged } from '../../../resources/api/verdict.js';
import type { Change, Changes } from '../../../resources/api/verdict.js';
import type { Before, Found } from './found.js';

/** The same change, which then creates the file that tells later rollbacks of it. */
export const withMarker = (plain: Change, path: string): Change => ({
  ...plain,
  operations: [...plain.operations, { kind: 'write', path, content: contentOf(''), mode: 0o600 }],
});

export const setAttributes = (path: string, { type, mode, uid, gid }: Before): Operation => ({
  kind: 'set-attributes',
  path,
  uid,
  gid,
  ...(type !== 'symlink' && { mode }),
});

export const moveBack = (path: string, from: string): Change =>
  change({
    todo: `move it back from ${from}`,
    done: `moved it back from ${from}`,
    changes: { name: { old: from, new: path } },
    operations: [{ kind: 'rename', path: from, to: path, basedOn: null }],
  });

export function removal(path: string, { entry }: Found, notice: (message: string) => void): Change {
  const onlyIfEmpty = entry?.type === 'directory';
  const changes = { removed: path };
  return change({
    todo: `remove it${onlyIfEmpty ? ', if it is empty' : ''}`,
    done: 'removed it',
    changes,
    operations: [{ kind: 'remove', path, onlyIfEmpty }],
    async after(host, results) {
      const trouble = failureOf(results);
      if (trouble === undefined) return succeeded('removed it', changes);
      if (!onlyIfEmpty) return failed(trouble);
      const inside = await host.below(path).catch(() => undefined);
      if (inside?.size !== 0) notice(`The job made ${path}, but it stays: ${trouble}`);
      return unchanged(`the job made it, but it stays: ${trouble}`);
    },
  });
}

function attributeChanges(entry: FileEntry | null, before: Before): Changes {
  const changes: Record<string, Changes[string]> = {};
  if (entry && entry.mode !== before.mode)
    changes['mode'] = { old: formatMode(entry.mode), new: formatMode(before.mode) };
  for (const key of ['uid', 'gid'] as const)
    if (entry && entry[key] !== before[key]) changes[key] = { old: entry[key], new: before[key] };
  return changes;
}

export function attributeChange(path: string, entry: FileEntry, before: Before): Change {
  const changes = attributeChanges(entry, before);
  const what = Object.keys(changes).join(' and ');
  const operations = [setAttributes(path, before)];
  return change({ todo: `put back its ${what}`, done: `put back its ${what}`, changes, operations });
}

export function replacement(path: string, now: Found, old: Found & { before: Before }): Change {
  const { type, mode, uid, gid } = old.before;
  const inTheWay = now.entry && (now.entry.type !== type || type === 'directory');
  const operations: Operation[] = inTheWay
    ? [{ kind: 'remove', path, onlyIfEmpty: now.entry.type === 'directory' }]
    : [];
  if (type === 'file') {
    const kept = inTheWay ? null : now.entry;
    const content = onHost(old.path, old.entry?.size ?? 0, old.sha256 ?? '');
    const basedOn = kept ? now.sha256 : null;
    operations.push({
      kind: 'write',
      path,
      content,
      mode,
      uid,
      gid,
      basedOn,
      inPlace: (kept?.links ?? 1) > 1,
    });
  } else if (type === 'symlink') {
    operations.push({ kind: 'symlink', path, target: old.entry?.target ?? '', uid, gid });
  } else {
    operations.push(
      { kind: 'rename', path: old.path, to: path, basedOn: null },
      setAttributes(path, old.before),
    );
  }
  const describe = (entry: FileEntry | null): string | null =>
    entry && (entry.type === 'file' ? `${entry.size} bytes` : (entry.target ?? entry.type));
  // No diff: the old content may hold a secret that this run knows nothing of.
  const changes = {
    contents: { old: describe(now.entry), new: describe(old.entry) },
    ...attributeChanges(now.entry, old.before),
  };
  return change({ todo: 'put it back', done: 'put it back', changes, operations });
}

function onHost(hostPath: string, size: number, sha256: string): Content {
  const refuse = (): never => {
    throw new Error(`${hostPath} stays on the host.`);
  };
  return { hostPath, size, sha256: () => Promise.resolve(sha256), bytes: refuse, chunks: refuse };
}
