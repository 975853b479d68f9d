// The part of `tssh validate` that lists what a Salt tree uses and tssh lacks. It looks in two ways: it compiles the
// tree with sample facts, which finds names that a template computes, and it reads each file's text, which finds
// what stands in branches that were not taken.
import type { Migration, Unsupported } from '../../input/unsupported-feature.js';
import type { InventoryHost } from '../../inventory/index.js';
import type { Facts } from '../../platform/api/facts.js';
import { inventoryGrains } from '../../salt/grains/grains.js';
import type { Sample } from '../../salt/minion.js';
import type { SaltProject, TreeReport } from '../front-end.js';
import type { Finding } from '../renderer.js';
import { keyOf, lineOf, migrationOf, tally, type HostFindings } from './migration.js';
import type { Minions } from './minions.js';
import { surveyProject, type Surveyor } from './survey-project.js';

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
  ipv4: ['192.0.2.1'],
  ipv6: [],
  ip4_interfaces: { lo: ['127.0.0.1'], eth0: ['192.0.2.1'] },
};

/** One host's compilation with sample facts. */
interface Sampled extends Sample {
  readonly host: InventoryHost;
  readonly findings: readonly Finding[];
  readonly files: ReadonlySet<string>;
  /** How many state files were read, counting the top file. */
  readonly states: number;
}

function factsOf({ name }: InventoryHost, given: Facts | undefined): Facts {
  const [host = name, ...domain] = name.split('.');
  return { id: name, host, nodename: host, fqdn: name, domain: domain.join('.'), ...(given ?? SAMPLE_FACTS) };
}

export async function findUnsupported(
  report: TreeReport,
  project: SaltProject,
  surveyor: Surveyor & { readonly minions: Minions },
): Promise<TreeReport & { unsupported: Unsupported[]; migration: Migration }> {
  const { minions } = surveyor;
  const warnings = [...report.warnings];
  const filesRead = new Map(report.filesRead);
  const samples: Sampled[] = [];
  for (const host of project.hosts) {
    const sample = (minions.sample = { guessed: new Set(), unfinished: new Set() });
    const found = await project
      .compile(host, factsOf(host, project.facts))
      .finally(() => (minions.sample = undefined));
    warnings.push(...found.warnings);
    for (const [file, role] of found.filesRead)
      if (filesRead.get(file) !== 'state') filesRead.set(file, role);
    const states = [...found.filesRead.values()].filter((role) => role === 'state').length;
    samples.push({
      ...sample,
      states,
      host,
      findings: found.findings,
      files: new Set(found.filesRead.keys()),
    });
  }
  const surveyed = surveyProject(project, filesRead, surveyor);
  // Any other finding of a sample may be caused by the made-up facts.
  const sampled = samples.flatMap(({ findings }) => findings.filter(({ unsupported }) => unsupported));
  const findings = [...report.findings, ...sampled, ...surveyed.findings];

  // A compilation and a survey word the same thing differently, so duplicates are recognised by their line.
  const unsupportedLines = new Set(findings.filter(({ unsupported }) => unsupported).map(lineOf));
  const mistakes = findings.filter((finding) => !unsupportedLines.has(lineOf(finding)));
  const mistakenLines = new Set(mistakes.map(lineOf));
  const gaps = surveyed.findings.filter(({ unsupported }) => unsupported);
  const hosts = samples.map((sample) => findingsOf(sample, gaps, mistakenLines, project.facts));

  const reached = new Set(
    report.findings.flatMap(({ unsupported }) => (unsupported ? [keyOf(unsupported)] : [])),
  );
  // If a host's pillar or top file did not render, nothing is known of the files that it takes.
  const isBlind = samples.some(
    ({ findings: own, states }) => own.length > 0 && states <= 1 && project.wholeTree,
  );
  const unsupported = tally(findings, hosts).map((feature) => ({
    ...feature,
    isReached: isBlind || feature.hosts > 0 || reached.has(keyOf(feature)),
  }));
  const unreached = unsupported
    .filter(({ isReached }) => !isReached)
    .map((feature) => ({
      message: `the ${feature.kind} "${feature.name}" is not supported, but no host was seen to need it.`,
      at: gaps.find((gap) => gap.unsupported && keyOf(gap.unsupported) === keyOf(feature))?.at,
    }));
  return {
    findings: mistakes,
    warnings: [...surveyed.warnings, ...warnings, ...unreached],
    filesRead,
    unsupported,
    migration: migrationOf(hosts, unsupported, surveyed.modules, project.facts !== undefined),
  };
}

/** `gaps` are what the files' text uses and tssh lacks. Those in a file that did not render to its end count as reached. */
function findingsOf(
  { host, findings, files, unfinished, guessed }: Sampled,
  gaps: readonly Finding[],
  mistakenLines: ReadonlySet<string>,
  facts: Facts | undefined,
): HostFindings {
  const failed = new Set(findings.map(lineOf));
  const grains = inventoryGrains(host);
  const reached = gaps.filter((gap) => {
    const file = gap.at?.file ?? '';
    if (gap.unsupported?.kind !== 'grain') return unfinished.has(file) || failed.has(lineOf(gap));
    // A missing grain often raises no error, and only changes what the host gets.
    const { name } = gap.unsupported;
    return files.has(file) && !grains.has(name) && facts?.[name] === undefined;
  });
  const certain = findings.filter((finding) => finding.unsupported ?? mistakenLines.has(lineOf(finding)));
  return { name: host.name, certain: [...certain, ...reached], doubt: findings[0], guessed };
}
