// What `mine.get` learns of other hosts beyond their facts: their pillar, and what a function returns there.
import { describeProblem, InputError } from '../../input/problem.js';
import type { FleetFacts } from '../../inventory/fleet-facts.js';
import type { InventoryHost } from '../../inventory/index.js';
import { deepCopy, PyDict, PyError, repr, type PyValue } from '../../python/index.js';
import { NeedsFacts, withReader, type Minion, type Peers } from '../../salt/minion.js';
import { factsOf } from '../../salt/other-hosts.js';
import { JinjaError } from '../jinja/index.js';
import type { Minions } from './minions.js';

/** Limits the answers that are kept, which would grow quadratically if each host had a target of its own. */
const MOST_QUESTIONS = 200;

/** Each pillar is rendered once in a run, and each call is made once, however many hosts ask. */
export class PeerCache {
  private readonly pillars = new Map<string, Promise<PyDict>>();
  private readonly results = new Map<string, Promise<PyValue>>();
  /** By the facts that they rest on, and without facts by this cache itself. */
  private readonly answers = new WeakMap<object, Map<string, Map<string, unknown>>>();

  constructor(private readonly minions: Minions) {}

  /** `render` gives a minion's pillar. */
  peersOf(asker: Minion, render: (minion: Minion) => Promise<PyDict>): Peers {
    const { minions, pillars, results } = this;
    const withFacts = async (host: InventoryHost): Promise<Minion> =>
      minions.minionLike(asker, { host, facts: await factsOf(host.name, asker) });

    // Many pillars read no grain, and then the host needs no login.
    const renderPillar = (host: InventoryHost): Promise<PyDict> =>
      render(minions.minionLike(asker, { host }))
        .catch(async (error: unknown) => {
          if (!(error instanceof NeedsFacts)) throw error;
          return render(await withFacts(host));
        })
        .catch((error: unknown) => {
          const problem =
            error instanceof JinjaError ? error.problem : error instanceof InputError && error.problems[0];
          throw problem
            ? new PyError(`The pillar of ${host.name} is needed: ${describeProblem(problem)}`)
            : error;
        });

    const peers: Peers = {
      answersTo: <Answer>(question: string) =>
        this.answersTo(question, asker.fleetFacts) as Map<string, Answer>,
      pillarOf(host) {
        if (!asker.fleetFacts) throw new NeedsFacts();
        return once(pillars, host.name, () => renderPillar(host));
      },
      async call(host, name, args, keywords, at) {
        if (!asker.fleetFacts) throw new NeedsFacts();
        const key = repr([host.name, name, [...args], new PyDict(keywords)]);
        const result = once(results, key, async () => {
          const [{ facts }, pillar] = [await withFacts(host), await peers.pillarOf(host)];
          return withReader(asker, host.name, (reader) => {
            const { salt } = minions.scopeOf({
              ...minions.minionLike(asker, { host, facts, reader }),
              pillar,
            });
            return salt.run(name, args, keywords, at);
          });
        });
        return deepCopy(await result);
      },
    };
    return peers;
  }

  private answersTo(question: string, facts: FleetFacts | undefined): Map<string, unknown> {
    const questions = this.answers.get(facts ?? this) ?? new Map<string, Map<string, unknown>>();
    this.answers.set(facts ?? this, questions);
    if (questions.size >= MOST_QUESTIONS && !questions.has(question)) questions.clear();
    return once(questions, question, () => new Map<string, unknown>());
  }
}

function once<Result>(known: Map<string, Result>, key: string, make: () => Result): Result {
  const result = known.get(key) ?? make();
  known.set(key, result);
  return result;
}
