import { Box } from 'ink';
import type { ReactElement } from 'react';
import { runTitle, STOPPING_NOTICE } from '../run/view.js';
import { tally, tallyLine } from '../status.js';
import { bold, dim, toned, type Line } from '../text/line.js';
import { count, duration } from '../text/units.js';
import { HostRow } from './host-row.js';
import { layOut, type Size } from './layout.js';
import { isRunning, isWaiting, type HostProgress, type Progress } from './progress.js';
import { Screen, Spans } from './spans.js';

export interface FrameProps {
  readonly progress: Progress;
  readonly elapsedMs: number;
  readonly size: Size;
  readonly colour: boolean;
}

export const FRAME_MS = 100;
const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';

/** One picture of a run. It holds no state, and is always lower than the terminal. */
export function Frame({ progress, elapsedMs, size, colour }: FrameProps): ReactElement {
  const { dryRun, stopping, hosts } = progress;
  const { shown, hidden, cells } = layOut(progress, size);
  const spinner = SPINNER.charAt(Math.floor(elapsedMs / FRAME_MS) % SPINNER.length);
  const header: Line = [
    bold(`${runTitle(dryRun)} ${count(hosts.size, 'host')}`),
    dim(` · ${duration(elapsedMs)} · `),
    ...totals([...hosts.values()], dryRun),
  ];
  return (
    <Screen value={{ colour, columns: size.columns }}>
      <Box flexDirection="column" width={size.columns}>
        <Spans line={header} />
        {size.rows > 2 && <Spans line={stopping ? [toned('yellow', STOPPING_NOTICE)] : [' ']} />}
        {shown.map((host) => (
          <HostRow key={host.name} host={host} cells={cells} dryRun={dryRun} spinner={spinner} />
        ))}
        {hidden.length > 0 && size.rows > 3 && (
          <Spans line={[dim(`… ${hidden.length} more: `), ...totals(hidden, dryRun)]} />
        )}
      </Box>
    </Screen>
  );
}

function totals(hosts: readonly HostProgress[], dryRun: boolean): Line {
  const running = hosts.filter(isRunning).length;
  const waiting = hosts.filter(isWaiting).length;
  const parts: Line[] = [
    tallyLine(tally(hosts.flatMap((host) => host.outcome ?? [])), dryRun),
    running > 0 ? [toned('cyan', `${running} running`)] : [],
    waiting > 0 ? [dim(`${waiting} waiting`)] : [],
  ];
  return parts.flatMap((part) => (part.length > 0 ? [', ', ...part] : [])).slice(1);
}
