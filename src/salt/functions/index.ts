import { HostError } from '../../platform/api/probe.js';
import type { Origin } from '../../input/problem.js';
import { didYouMean } from '../../input/did-you-mean.js';
import {
  after,
  defineFunction,
  mapSequentially,
  PyError,
  PyFunction,
  PyObject,
  str,
  Undefined,
  type Awaitable,
  type Keywords,
  type PyValue,
} from '../../python/index.js';
import { AsksHost, type Minion } from '../minion.js';
import { commandFunctions } from './commands.js';
import {
  configFunctions,
  defaultsFunctions,
  grainsFunctions,
  mergingFunctions,
  pillarFunctions,
} from './data.js';
import { fileFunctions } from './files.js';
import { matchFunctions, mineFunctions } from './mine.js';
import { networkFunctions } from './network.js';
import { standInFor } from './stand-ins.js';
import { accountFunctions } from './accounts.js';
import { addressFunctions, interfaceFunctions } from './addresses.js';
import { findFunctions } from './find.js';
import { httpFunctions } from './http.js';
import { dnsFunctions, pingFunctions, sshFunctions } from './lookups.js';
import { diskFunctions, environFunctions, gitFunctions, hostsFunctions, kernelFunctions } from './machine.js';
import { choosingFunctions } from './match.js';
import { hashFunctions, randomFunctions } from './random.js';
import { sourceFunctions } from './sources.js';
import { alternativesFunctions, packageFunctions, serviceFunctions } from './system.js';
import {
  logFunctions,
  minionFunctions,
  serializingFunctions,
  testFunctions,
  treeFunctions,
  versionFunctions,
} from './tree.js';

type ModuleFactory = (minion: Minion) => PyFunction[];

/** Maps each Salt module to the factories of its functions. They run on first use, as a host uses few modules. */
const MODULES: ReadonlyMap<string, readonly ModuleFactory[]> = new Map(
  Object.entries({
    alternatives: [alternativesFunctions],
    cmd: [commandFunctions],
    config: [configFunctions],
    cp: [treeFunctions, sourceFunctions],
    defaults: [defaultsFunctions, treeFunctions],
    dig: [dnsFunctions],
    disk: [diskFunctions],
    dnsutil: [dnsFunctions],
    environ: [environFunctions],
    file: [fileFunctions, findFunctions, accountFunctions],
    git: [gitFunctions],
    grains: [grainsFunctions],
    group: [accountFunctions],
    hashutil: [hashFunctions],
    hosts: [hostsFunctions],
    http: [httpFunctions],
    kmod: [kernelFunctions],
    log: [logFunctions],
    match: [matchFunctions, choosingFunctions],
    mine: [mineFunctions],
    minion: [minionFunctions],
    mount: [diskFunctions],
    netaddress: [addressFunctions],
    network: [networkFunctions, addressFunctions, interfaceFunctions, pingFunctions],
    pillar: [pillarFunctions],
    pkg: [packageFunctions],
    random: [randomFunctions],
    salt_version: [versionFunctions],
    selinux: [kernelFunctions],
    service: [serviceFunctions],
    slsutil: [mergingFunctions, serializingFunctions, treeFunctions, sourceFunctions],
    ssh: [sshFunctions],
    state: [treeFunctions],
    status: [kernelFunctions],
    sysctl: [kernelFunctions],
    test: [testFunctions],
    timezone: [kernelFunctions],
    user: [accountFunctions],
  }),
);

/** Asynchronous functions whose results come from the tree, or are known to hold no syntax. */
const ASK_NO_HOST = /^(?:(?:config|defaults|grains|match|mine|pillar|random)\.|slsutil\.(?!renderer))/;

const JINJA_TAG = /\{[{%#]/;

let names: ReadonlySet<string> | undefined;

/**
 * The names of all supported functions. A factory does not read its minion until a function is called, so an empty
 * one will do.
 */
export const functionNames = (): ReadonlySet<string> =>
  (names ??= new Set(
    [...MODULES.values()].flat().flatMap((factory) => factory({} as Minion).map(({ name }) => name)),
  ));

const resolved = (value: PyValue): Awaitable<PyValue> =>
  value instanceof PyObject && value.resolve ? value.resolve() : value;

const missing = (name: string): Undefined =>
  new Undefined(() => `salt['${name}'] is not supported.${didYouMean(name, functionNames())}`);

/** The variable `salt` of a template. It supports both `salt['pillar.get']` and `salt.pillar.get`. */
export class SaltFunctions extends PyObject {
  readonly typeName = 'dict';
  /** True once a function has returned text from the host that contains `{{`, `{%` or `{#`. */
  hostSentTags = false;
  /** Likewise for a PGP message, which the controller must not decrypt for the host. */
  hostSentMessage = false;
  private readonly modules = new Map<string, ReadonlyMap<string, PyFunction>>();

  /** `fromPlugins` looks up a plugin's function, which replaces a built-in one. */
  constructor(
    private readonly minion: Minion,
    private readonly fromPlugins: (name: string) => PyFunction | undefined,
  ) {
    super();
  }

  /** Calls a function from outside a template. Throws a PyError. */
  async run(
    name: string,
    args: readonly PyValue[],
    keywords: Keywords,
    { file, line }: Pick<Origin, 'file' | 'line'>,
  ): Promise<PyValue> {
    const found = this.find(name) ?? missing(name).fail();
    const context = { file, line, lookup: () => undefined, variables: () => new Map<string, PyValue>() };
    return resolved(await found.call(args, keywords, context));
  }

  override contains(name: PyValue): boolean {
    return this.find(str(name)) !== undefined;
  }

  override getItem(key: PyValue): PyValue {
    const name = str(key);
    if (name === 'get')
      return defineFunction(
        name,
        ['key', 'default?'],
        ([wanted, fallback = null]) => this.find(str(wanted)) ?? fallback,
      );
    if (!name.includes('.')) return new SaltModule(name, this);
    return this.find(name) ?? missing(name);
  }

  /**
   * Wraps a function: it resolves lazy arguments, updates `hostSentTags`, and turns a HostError into an error at
   * the template's line. Only an asynchronous result comes from the host, so only that is inspected.
   */
  private wrap({ name, call }: PyFunction): PyFunction {
    const recordTags = (answer: PyValue): PyValue => {
      if (ASK_NO_HOST.test(name)) return answer;
      const text = str(answer);
      this.hostSentTags ||= JINJA_TAG.test(text);
      this.hostSentMessage ||= !this.minion.asksController && text.includes('BEGIN PGP MESSAGE');
      return answer;
    };
    const failed = (error: unknown): PyValue => {
      const { sample } = this.minion;
      if (!sample || !(error instanceof AsksHost))
        throw error instanceof HostError ? new PyError(error.message) : error;
      sample.guessed.add(name);
      return standInFor(name);
    };
    return new PyFunction(name, (args, keywords, context) => {
      try {
        // Text from the host could be anywhere in its arguments, and must not become a template.
        if (
          name === 'slsutil.renderer' &&
          this.hostSentTags &&
          JINJA_TAG.test(str([...args, ...keywords.values()]))
        )
          throw new PyError('An argument of slsutil.renderer may hold Jinja that came from the host.');
        const result = after(mapSequentially(args, resolved), (values) => call(values, keywords, context));
        return result instanceof Promise ? result.then(recordTags, failed) : result;
      } catch (error) {
        return failed(error);
      }
    });
  }

  private find(name: string): PyFunction | undefined {
    const supplied = this.fromPlugins(name);
    return supplied ? this.wrap(supplied) : this.functionsOf(name.slice(0, name.indexOf('.'))).get(name);
  }

  private functionsOf(module: string): ReadonlyMap<string, PyFunction> {
    let functions = this.modules.get(module);
    if (!functions) {
      const made = (MODULES.get(module) ?? []).flatMap((factory) => factory(this.minion));
      this.modules.set(module, (functions = new Map(made.map((one) => [one.name, this.wrap(one)]))));
    }
    return functions;
  }
}

class SaltModule extends PyObject {
  readonly typeName = 'module';

  constructor(
    private readonly module: string,
    private readonly salt: SaltFunctions,
  ) {
    super();
  }

  override getItem(name: PyValue): PyValue {
    return this.salt.getItem(`${this.module}.${str(name)}`);
  }
}
