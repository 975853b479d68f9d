import { makeProject } from '../support/index.js';

/** A project that applies one state file at a time to a lab host, which it calls `web1`. */
export function sceneOn(host, settings = {}) {
  const project = makeProject({ 'states/top.yaml': "'*': [main]\n" });
  project.writeInventory({ web1: host }, settings);

  async function apply(states: string, ...flags: string[]) {
    project.write('states/main.yaml', states);
    return readRun(await project.tssh(['apply', 'web1', '--json', ...flags]));
  }
  return { project, apply };
}

export function readRun({ code, json }) {
  const report = { steps: [], ...json.hosts.web1 };
  const steps = Object.fromEntries(report.steps.map((step) => [step.id, step]));
  const statuses = Object.fromEntries(report.steps.map((step) => [step.id, step.status]));
  return { code, error: json.error, report, steps, statuses };
}
