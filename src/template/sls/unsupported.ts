// The part of `tssh validate` that lists what a Salt tree uses and tssh lacks. It looks in two ways: it compiles the
// tree with sample facts, which finds names that a template computes, and it reads each file's text, which finds
// what stands in branches that were not taken.
import { InputError, type Problem } from '../../input/problem.js';
import type { Unsupported, UnsupportedFeature } from '../../input/unsupported-feature.js';
import type { Facts } from '../../platform/api/facts.js';
import { adaptArguments } from '../../salt/arguments.js';
import type { SaltProject, TreeReport } from '../front-end.js';
import type { Finding, TemplateFile, TemplateTree } from '../renderer.js';
import type { FileSurvey } from './survey.js';

const SAMPLE_FACTS: Facts = {
  kernel: 'Linux',
  kernelrelease: '6.1.0',
  os: 'Debian',
  os_family: 'Debian',
  osfullname: 'Debian GNU/Linux',
  osrelease: '12',
  osrelease_info: [12],
  osmajorrelease: 12,
  oscodename: 'bookworm',
  osfinger: 'Debian-12',
  osarch: 'amd64',
  cpuarch: 'x86_64',
  init: 'systemd',
  virtual: 'physical',
  num_cpus: 2,
  mem_total: 4096,
  host: 'sample',
  nodename: 'sample',
  fqdn: 'sample.invalid',
  domain: 'invalid',
  ipv4: ['192.0.2.1'],
  ipv6: [],
};
/** Only this many hosts are compiled with the sample facts, since even a large fleet has few kinds of host. */
const MAX_SAMPLE_HOSTS = 200;

/** A file that was not rendered is taken for Jinja if its name or its text matches one of these. */
const JINJA_NAME = /\.(?:sls|jinja2?|j2)$/;
const JINJA_TEXT = /\{[{%][^\n]*\b(?:salt|pillar|grains)[.[]/;
/** Formulas keep example pillars among their states. Their keys are no state functions. */
const PILLAR_FOLDER = /(?:^|\/)pillars?\//;

type Survey = (file: TemplateFile) => FileSurvey;

export async function findUnsupported(
  report: TreeReport,
  project: SaltProject,
  survey: Survey,
): Promise<TreeReport & { unsupported: Unsupported[] }> {
  const findings = [...report.findings];
  const warnings = [...report.warnings];
  const filesRead = new Map(report.filesRead);
  const rendered = new Set(jinjaFilesOf(report));
  for (const host of [...project.hosts].slice(0, MAX_SAMPLE_HOSTS)) {
    const sample = await project.compile(host, { id: host.name, ...SAMPLE_FACTS });
    // Any other finding may be caused by the made-up facts.
    findings.push(...sample.findings.filter(({ unsupported }) => unsupported));
    warnings.push(...sample.warnings);
    for (const [file, role] of sample.filesRead) filesRead.set(file, role);
    for (const file of jinjaFilesOf(sample)) rendered.add(file);
  }
  const surveyed = surveyProject(project, rendered, survey);
  findings.push(...surveyed.findings);

  // A compilation and a survey word the same thing differently, so duplicates are recognised by their line.
  const lineOf = ({ at }: Problem): string => `${at?.file ?? ''}:${at?.line ?? 0}`;
  const unsupportedLines = new Set(findings.filter(({ unsupported }) => unsupported).map(lineOf));
  return {
    findings: findings.filter((finding) => !unsupportedLines.has(lineOf(finding))),
    warnings: [...surveyed.warnings, ...warnings],
    filesRead,
    unsupported: tally(findings),
  };
}

const jinjaFilesOf = ({ filesRead }: TreeReport): string[] =>
  [...filesRead].filter(([file, role]) => role === 'import' || file.endsWith('.sls')).map(([file]) => file);

/** Surveys the files that Jinja has `rendered` and, with `wholeTree`, every other file that looks like Jinja. */
function surveyProject(
  project: SaltProject,
  rendered: ReadonlySet<string>,
  survey: Survey,
): { findings: Finding[]; warnings: Problem[] } {
  const findings: Finding[] = [];
  const warnings: Problem[] = [];
  for (const tree of project.pillar ? [project.states, project.pillar] : [project.states]) {
    for (const path of tree.list()) {
      const wasRendered = rendered.has(tree.shownPathOf(path) ?? '');
      const file = wasRendered || project.wholeTree ? readIfText(tree, path) : undefined;
      if (!file) continue;
      const isJinja = wasRendered || JINJA_NAME.test(path);
      if (!isJinja && (/\.(?:md|rst|example)$/.test(path) || !JINJA_TEXT.test(file.text))) continue;
      const surveyed = survey(file);
      // A syntax error means nothing in a file that may not be Jinja at all.
      findings.push(...surveyed.findings.filter(({ unsupported }) => isJinja || unsupported));
      const isState =
        tree === project.states && path !== 'top.sls' && (wasRendered || !PILLAR_FOLDER.test(path));
      for (const call of isState ? surveyed.calls : []) {
        const { lacking, ignored } = checkCall(call, project);
        findings.push(...lacking);
        warnings.push(...ignored);
      }
    }
  }
  return { findings, warnings };
}

function readIfText(tree: TemplateTree, path: string): TemplateFile | undefined {
  try {
    return tree.find(path);
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

function checkCall(
  { id, name, at, args }: FileSurvey['calls'][number],
  project: SaltProject,
): { lacking: Finding[]; ignored: Problem[] } {
  const found = project.findFunction(name);
  if (!found) {
    const message = `there is no state function "${name}".`;
    return { lacking: [{ message, at, unsupported: { kind: 'state function', name } }], ignored: [] };
  }
  const given = args.get('name')?.node;
  const step = { function: name, name: given?.kind === 'scalar' ? given.scalar.text : id, at };
  return adaptArguments({ ...step, definition: found.definition }, args, (key) =>
    found.argumentNames.includes(key),
  );
}

/** Groups the findings by the feature that they lack, with the most used feature first. */
function tally(findings: readonly Finding[]): Unsupported[] {
  type Places = Map<string, Unsupported['places'][number]>;
  const features = new Map<string, { feature: UnsupportedFeature; places: Places }>();
  for (const { unsupported: feature, at } of findings) {
    if (!feature || !at) continue;
    const key = `${feature.kind} ${feature.name}`;
    const places = features.get(key)?.places ?? (new Map() as Places);
    places.set(`${at.file}:${at.line}`, { file: at.file, line: at.line });
    features.set(key, { feature, places });
  }
  return [...features.values()]
    .map(({ feature, places }) => ({ ...feature, count: places.size, places: [...places.values()] }))
    .sort((a, b) => b.count - a.count || a.name.localeCompare(b.name));
}
