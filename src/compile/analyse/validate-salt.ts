import type { Problem } from '../../input/problem.js';
import type { InventoryHost } from '../../inventory/host.js';
import type { Facts } from '../../platform/api/facts.js';
import { loadSalt } from '../load/new-context.js';
import type { CompileContext, CompileInputs } from '../model/context.js';
import { distinctProblems } from './branches.js';
import { surveySaltFiles, tallyGaps, type Unsupported } from './unsupported.js';
import type { TreeReport } from './validate.js';

export interface Validated {
  /** Mistakes. What is merely not supported is not among them. */
  readonly problems: Problem[];
  readonly unsupported: Unsupported[];
  readonly warnings: Problem[];
  /** How many state files and sources were read. */
  readonly files: number;
  readonly needsFacts: boolean;
}

export interface SaltTrials {
  readonly wholeTree: boolean;
  /** A pass that has read nothing. */
  readonly blank: CompileContext;
  readonly compile: (host: InventoryHost, facts: Facts) => Promise<CompileContext>;
}

/** Rendering with these brings out the names that a template computes. Nothing else that it finds counts. */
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
/** A large fleet has few kinds of host. */
const MOST_TRIALS = 200;

const usesSalt = ({ tree, pillar }: CompileInputs): boolean =>
  pillar !== undefined || tree.list().some((path) => path.endsWith('.sls'));

/** Adds to what the walks found all that Salt's files need and tssh lacks, in the branches that were not taken too. */
export async function withSaltsGaps(
  checked: TreeReport,
  { wholeTree, blank, compile }: SaltTrials,
): Promise<Validated> {
  const findings = [...checked.findings];
  const warnings = [...checked.warnings];
  const files = new Set(checked.filesRead);
  const dialect = usesSalt(blank) ? await loadSalt(blank) : undefined;
  if (dialect) {
    const rendered = new Set(checked.jinjaRead);
    for (const host of [...blank.inventory.hosts.values()].slice(0, MOST_TRIALS)) {
      const trial = await compile(host, { id: host.name, ...SAMPLE_FACTS });
      findings.push(...trial.findings.filter(({ unsupported }) => unsupported));
      warnings.push(...trial.warnings);
      for (const [file, role] of trial.filesRead) {
        files.add(file);
        if (role === 'import' || file.endsWith('.sls')) rendered.add(file);
      }
    }
    findings.push(...surveySaltFiles(dialect, blank, rendered, wholeTree));
  }
  // A walk and the survey word the same thing differently.
  const placeOf = ({ at }: Problem): string => `${at?.file ?? ''}:${at?.line ?? 0}`;
  const gaps = new Set(findings.filter(({ unsupported }) => unsupported).map(placeOf));
  const onePerLine = new Map(
    [...blank.warnings, ...warnings].map((warning) => [
      warning.at ? placeOf(warning) : warning.message,
      warning,
    ]),
  );
  return {
    problems: distinctProblems(findings.filter((finding) => !gaps.has(placeOf(finding)))),
    unsupported: tallyGaps(findings),
    warnings: distinctProblems([...onePerLine.values()]),
    files: files.size,
    needsFacts: checked.needsFacts,
  };
}
