import { expect, test } from 'vitest';
import { sha256Of } from '../../../src/platform/api/content.js';
import { JOB } from './bench.js';

export function reconnectingContract(bench) {
  test('what a step replaces is backed up, and its pending reactions are recorded', async () => {
    const { session, act, write, path, reader, open, stateDir } = bench;
    const pending = ['done', 'due'].map((key) => ({ key, step: 'service.running é', job: JOB, boot: '' }));
    await act([write('kept', 'old')]);
    const writes = [write('kept', 'new'), write('made', 'new')];
    const context = { step: 'a step', pendingReactions: pending };
    await act(writes, { contexts: new Map(writes.map((each) => [each, context])) });
    session.stateFolder.clearPendingReaction('done');
    await session.exchange({ operations: [], batches: [] });

    const [replaced, made] = (await session.stateFolder.undoLog(JOB)).entries;
    expect(replaced).toMatchObject({ before: { type: 'file' }, after: { path: path('kept') } });
    expect(String(await reader.read(replaced.copy))).toBe('old');
    expect(made).toMatchObject({ before: null, after: { path: path('made'), type: 'file' } });

    const onlooker = await open({ peek: { stateDir } });
    await onlooker.close();
    expect(onlooker.stateFolder.snapshot).toEqual({
      pendingReactions: [pending[1]],
      stamps: [],
      projectFiles: new Map(),
      staleSessions: [],
      lockOwner: { job: JOB, who: 'first' },
    });
  });

  test('many files are replaced in one request, and each has its backup', async () => {
    const { session, act, write, path, reader } = bench;
    const names = ['many/a', 'many/in/a', 'many/in/b', 'many/c'];
    const folders = ['many', 'many/in'].map((name) => ({
      kind: 'make-directory',
      path: path(name),
      mode: 0o755,
    }));
    await act([...folders, ...names.map((name) => write(name, name))]);
    const writes = names.map((name) => write(name, 'new', { basedOn: sha256Of(name) }));
    const context = { step: 'a step' };
    await act(writes, { contexts: new Map(writes.map((each) => [each, context])) });

    const entries = (await session.stateFolder.undoLog(JOB)).entries.slice(-names.length);
    for (const [index, name] of names.entries()) {
      const texts = [await reader.read(path(name)), await reader.read(entries[index].copy)];
      expect(texts.map(String)).toEqual(['new', name]);
    }
  });

  test('the backups of a file and of a directory have hashes, which show later damage', async () => {
    const { session, act, write, path } = bench;
    await act([{ kind: 'make-directory', path: path('tree') }, write('tree/f', 'old'), write('one', 'old')]);
    const removals = ['one', 'tree'].map((name) => ({ kind: 'remove', path: path(name) }));
    const context = { step: 'a step' };
    await act(removals, { contexts: new Map(removals.map((each) => [each, context])) });
    const logged = async () => (await session.stateFolder.undoLog(JOB)).entries.slice(-2);

    const [file, tree] = await logged();
    expect(file).toMatchObject({ size: 3, sha256: sha256Of('old') });
    expect([tree.sha256.length, tree.treeHash]).toEqual([64, tree.sha256]);
    await act([{ ...write('tree/f', 'ol'), path: `${tree.copy}/f` }]);
    expect((await logged())[1].treeHash).not.toBe(tree.sha256);
  });

  test('a hold and the lock keep another run off, and a run whose lock is broken stops', async () => {
    const { session, open, locking, stateDir } = bench;
    const second = () => open(locking('20260101-000000-0003', 'second'));
    const hold = { who: 'ops', reason: 'a restore', since: 'noon' };
    await session.stateFolder.hold(hold, undefined);
    await expect(second()).rejects.toMatchObject({
      code: 'held',
      message: expect.stringContaining('a restore'),
    });
    expect(await session.stateFolder.release()).toMatchObject(hold);
    await expect(second()).rejects.toMatchObject({
      code: 'locked',
      message: expect.stringContaining(`${JOB} of first`),
    });

    const breaker = await open({ job: { id: '20260101-000000-0004', stateDir } });
    expect(await breaker.stateFolder.unlock()).toEqual([{ job: JOB, who: 'first' }]);
    await breaker.close();
    await expect(session.test([])).rejects.toMatchObject({ code: 'locked' });
  });

  test('the lock of a controller that has fallen silent ends by itself, and its journal is reported', async () => {
    const { open, locking, relay, command, commands } = bench;
    const abandon = new AbortController();
    const { job } = locking('20260101-000000-0005', 'silent');
    const silent = await open({ job: { ...job, silenceMs: 3000 }, abandon: abandon.signal });
    const last = command(commands.exit(8));
    await silent.exchange({
      operations: [last],
      batches: [],
      contexts: new Map([[last, { step: 'last words' }]]),
    });
    relay.goSilent();
    relay.resume();

    const next = locking('20260101-000000-0006', 'next').job;
    const heir = await open({ job: { ...next, lock: { ...next.lock, waitMs: 120_000 } } });
    abandon.abort();
    await Promise.all([heir.close(), silent.close()]);
    expect(heir.stateFolder.snapshot.staleSessions.find(({ who }) => who === 'silent')).toMatchObject({
      journals: [{ header: { step: 'last words' }, ending: '8' }],
    });
  });
}
