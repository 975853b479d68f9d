import type { Step } from '../../compile/model/plan.js';
import type { HostAccess } from '../access/host-access.js';
import type { StepChange } from './step-context.js';

/** Sees each change of one host before it is made, or planned in a dry run. engine/review/ implements it. */
export interface Gate {
  /** Rejects if one of the changes must not be made. None of them is sent then. */
  pass(changes: readonly StepChange[], access: HostAccess): Promise<void>;
  /** Any change of this step would pass, so it may be merged with those of other steps. */
  isOpen?(step: Step): boolean;
  /** Set once a step's change has been refused. No further step runs. */
  readonly refusal?: string;
}
