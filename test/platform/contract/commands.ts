import { expect, test } from 'vitest';

export function commandContract(bench) {
  test('a command has its variables, input and directory, and its exit code and both outputs are told', async () => {
    const word = `é "q" 'r' $s %T% & 日本`;
    const [result] = await bench.act([
      bench.command(bench.commands.talk, { env: { WORD: word }, stdin: 'fed é\n' }),
    ]);
    expect(result).toMatchObject({ status: 'failed', reason: 'exit 3', output: { exitCode: 3 } });
    expect(result.output.stdout.trim().split(/\r?\n/)).toEqual([word, 'fed é', 'scratch']);
    expect(result.output.stderr.trim()).toBe('trouble');
  });

  test('an exit code may count as success, and a command is ended at its limit', async () => {
    const { act, command, commands } = bench;
    expect(await act([command(commands.exit(7), { succeedsWith: [7] })])).toMatchObject([{ status: 'done' }]);
    expect(await act([command(commands.hang)], { limitMs: 300 })).toMatchObject([
      { status: 'failed', reason: 'timed out after 0.3 s, and was ended' },
    ]);
  });

  test('guards stop at the first that fails, and one that hangs is ended', async () => {
    const { session, command, commands } = bench;
    const exits = (...codes: number[]) => codes.map((code) => command(commands.exit(code)));
    expect(await session.test([exits(0), exits(4, 0), exits(0)])).toEqual([[0], [4], []]);
    expect(await session.test([[command(commands.hang)]], 300)).toEqual([[137]]);
  });

  test('a command outlasts its connection, runs once, and none of its output is lost or repeated', async () => {
    const { session, relay, act, command, commands, write, path, reader } = bench;
    let printed = '';
    const onOutput = (_, bytes) => (printed += bytes);
    const running = act(
      [write('before', 'x', { basedOn: null }), command(commands.paused), write('after', 'y')],
      { onOutput },
    );
    await expect.poll(() => printed, { timeout: 240_000 }).toContain('begun');
    const { epoch } = session;
    relay.cut();
    await expect.poll(() => session.epoch, { timeout: 240_000 }).toBe(epoch + 1);

    const helper = await bench.open({ job: { id: '20260101-000000-0002', stateDir: bench.stateDir } });
    await helper.exchange({ operations: [write('go', '')], batches: [] });
    await helper.close();
    expect(await running).toMatchObject([{ status: 'done' }, { status: 'done' }, { status: 'done' }]);
    expect(printed.trim().split(/\s+/)).toEqual(['begun', 'ended']);
    expect(String(await reader.read(path('count'))).trim()).toBe('x');
  });
}
