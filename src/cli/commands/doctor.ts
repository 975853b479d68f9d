import type { CommandDefinition } from '../command.js';
import { parallelOption } from '../flags.js';
import { fleetOptionsOf, shardOption, timeoutOption } from '../fleet-flags.js';
import { packageVersion } from '../package.js';
import { projectOf } from '../project.js';
import { fleetResult } from '../result.js';

export const doctorCommand: CommandDefinition = {
  name: 'doctor',
  summary: 'Try on hosts what a run relies on, and leave nothing behind',
  targets: 'required',
  options: [parallelOption, shardOption, timeoutOption],
  examples: [['tssh doctor web1', 'exits 1 if a check fails']],
  async run(context) {
    const { doctor } = await import('../../engine/commands/doctor/index.js');
    const { doctorLines } = await import('../../views/commands/doctor.js');
    const survey = await doctor(await projectOf(context), fleetOptionsOf(context));
    const controller = `tssh ${packageVersion()}, Node ${process.versions.node}, ${process.platform} ${process.arch}`;
    const document = { ...survey, controller };
    context.show(doctorLines(controller, document.hosts));
    return fleetResult(document);
  },
};
