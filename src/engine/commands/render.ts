import { existsSync } from 'node:fs';
import { isAbsolute, relative, resolve } from 'node:path';
import type { RenderedText, TextRequest } from '../../compile/index.js';
import { InputError, type Problem } from '../../input/problem.js';
import { decodeText, readBytes } from '../../input/text-file.js';
import { givenFleetFacts } from '../../inventory/fleet-facts.js';
import { parseVarFlags, type InventoryHost } from '../../inventory/index.js';
import { readFactsFile } from '../../project/facts-file.js';
import { compilerFor, type Project } from '../../project/open.js';
import { readerFor } from '../access/reader.js';
import type { HostOutcome } from '../events/events.js';
import { withMasking } from '../events/masking.js';
import { otherHostsOf } from '../fleet/other-hosts.js';
import { hostsOf } from '../fleet/targets.js';
import { inOrderOf, visitHosts, type FleetOptions } from '../fleet/visit-hosts.js';
import type { Survey } from './collect.js';

export interface RenderOptions extends Pick<FleetOptions, 'stop' | 'abandon'> {
  /** A host's name, or another target that selects one host. */
  readonly host: string;
  /** The template. Give this or `file`. */
  readonly text?: string;
  readonly file?: string;
  /** `handlebars` or `jinja`. By default, the file's extension decides. */
  readonly template?: string;
  /** Values of `params`, each as `name=value`. */
  readonly params?: readonly string[];
  /** A JSON map to take as every host's facts. Nothing is connected to then. */
  readonly factsFile?: string;
}

export interface Rendering extends Survey<HostOutcome & { readonly text: string | null }> {
  readonly warnings: readonly Problem[];
}

const JINJA_FILE = /\.(?:sls|j2|jinja2?)$/i;

/** Renders a template for one host. It logs in only if the template reads facts, and then changes nothing. */
export const render = (project: Project, options: RenderOptions): Promise<Rendering> =>
  withMasking(project.secrets, () => renderFor(project, options));

async function renderFor(project: Project, options: RenderOptions): Promise<Rendering> {
  const request = requestOf(project, options);
  const given = options.factsFile === undefined ? undefined : readFactsFile(options.factsFile, project.cwd);
  const factsOf = given && (({ name }: InventoryHost) => ({ id: name, ...given }));
  const fleet = { targets: [options.host], stop: options.stop, abandon: options.abandon };
  const hosts = await hostsOf(project, fleet, factsOf);
  const [host] = hosts;
  if (!host || hosts.length > 1) {
    const message = `render takes one host, and ${JSON.stringify(options.host)} selects ${hosts.length}. Name one, such as ${host?.name ?? 'web1'}.`;
    throw new InputError('target', { message });
  }
  const otherHosts = otherHostsOf(project, fleet);
  // A template needs no states, so their folder may be missing.
  const stateRoots = project.stateRoots.filter((folder) => existsSync(folder));
  const compiler = compilerFor(
    { ...project, stateRoots },
    [],
    given ? { fleetFacts: givenFleetFacts(given) } : otherHosts,
  );

  let outcome: HostOutcome = { status: 'ok', error: null, ms: 0, roundTrips: 0 };
  let rendered: RenderedText | undefined = await (factsOf
    ? compiler.render(request, host, factsOf(host))
    : compiler.renderWithoutFacts(request, host));
  if (!rendered) {
    await visitHosts(hosts, fleet, {
      otherHosts,
      async work(_, session) {
        rendered = await compiler.render(request, host, session.facts, readerFor(session));
        return { status: 'ok', error: null };
      },
      finished: (_, ended) => (outcome = ended),
    });
  }
  if (rendered && rendered.text === undefined) {
    const unknown = { message: 'the template reads a value that is not known without connecting.' };
    throw new InputError('states', rendered.problems.length > 0 ? rendered.problems : unknown);
  }
  const found = new Map([[host.name, { ...outcome, text: rendered?.text ?? null }]]);
  return { version: 1, error: null, warnings: rendered?.warnings ?? [], hosts: inOrderOf(hosts, found) };
}

function requestOf(
  { cwd, root }: Project,
  { text, file, template, params = [] }: RenderOptions,
): TextRequest {
  if ((text === undefined) === (file === undefined)) {
    const message =
      "render takes a template or --file, and not both. For example: tssh render web1 '{{json vars}}'";
    throw new InputError('usage', { message });
  }
  const rest = {
    engine: template ?? (JINJA_FILE.test(file ?? '') ? 'jinja' : 'handlebars'),
    params: parseVarFlags(params, '--param'),
  };
  if (file === undefined) return { ...rest, file: { path: 'template', text: text ?? '' } };
  const absolute = resolve(cwd, file);
  // The tree knows its files by their paths from the project's folder, and Jinja's relative imports depend on that.
  const fromRoot = relative(root, absolute);
  const path = fromRoot.startsWith('..') || isAbsolute(fromRoot) ? absolute : fromRoot;
  return { ...rest, file: { path, text: decodeText(readBytes(absolute, file, 'usage'), path, 'usage') } };
}
