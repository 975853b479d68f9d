// What a plan approves. It is all fingerprints, apart from the names of hosts and the titles of steps.
import { z } from 'zod';

const fingerprint = z.string();
const flag = z.literal(true).optional();

const awaitedSchema = z.object({
  key: fingerprint,
  status: z.enum(['ok', 'changed', 'failed', 'skipped']),
});

const stepSchema = z.object({
  key: fingerprint,
  /** Names the step in a message after it has left the tree. */
  title: z.string(),
  /** Of all that the tree, the inventory and secrets give the step. A listener has none of its own. */
  inputs: fingerprint.optional(),
  status: awaitedSchema.shape.status.optional(),
  /** One for each part of the changes that the plan showed, and one for the step as a whole. */
  shown: z.array(fingerprint).optional(),
  /** The paths of those changes. */
  paths: z.array(fingerprint).optional(),
  /** `unjudged`: the plan could not say what it would do. `judged`: it did, but without the effect of earlier steps. */
  uncertain: z.enum(['judged', 'unjudged']).optional(),
  /** Its commands were chosen from answers that the files of earlier steps may outdate. */
  commandsMayDiffer: flag,
  /** It had a pending reaction from an earlier run. */
  isLate: flag,
  /** It has `run_once`, and fell to another host. */
  isAdopted: flag,
  awaited: z.array(awaitedSchema).optional(),
  /** One for each output that it uses and that the plan knew for certain. */
  outputs: z.array(z.object({ key: fingerprint, value: fingerprint })).optional(),
});

const hostSchema = z.object({
  name: z.string(),
  address: fingerprint,
  /** Absent for a host on which the plan did not get to its end. */
  run: z
    .object({
      /** Of the account that the steps run as. */
      account: fingerprint,
      /** The service managers' reloads that earlier runs had left pending. */
      reloads: z.array(fingerprint),
      steps: z.array(stepSchema),
    })
    .optional(),
});

export const approvalSchema = z.object({ salt: z.string().min(16), hosts: z.array(hostSchema) });

export type Approval = z.output<typeof approvalSchema>;
export type ApprovedRun = NonNullable<z.output<typeof hostSchema>['run']>;
export type ApprovedStep = z.output<typeof stepSchema>;
