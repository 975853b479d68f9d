import { beforeAll, describe } from 'vitest';
import { holding } from './holding.js';
import { batching } from './batching.js';
import { installing } from './installing.js';
import type { ManagerName } from './managers.js';
import { removing } from './removing.js';
import { sources } from './sources.js';
import { stageFor, type Stage } from './stage.js';
import { upgrading } from './upgrading.js';
import { waiting } from './waiting.js';

// The first needs a host with no lists, and the last upgrades everything.
const PARTS = { installing, batching, holding, removing, sources, waiting, upgrading };

/** What every package manager must do, on one host that has it. */
export function packageContract(manager: ManagerName) {
  let stage: Stage;
  beforeAll(async () => {
    stage = await stageFor(
      manager,
      Object.values(PARTS).flatMap(({ packages }) => packages),
    );
  });
  for (const [name, part] of Object.entries(PARTS)) describe(name, () => part.tests(() => stage, manager));
}
