import type { Session, StateFolder } from '../../platform/session/session.js';

/** The session as a dry run has it: what earlier runs left in the state folder is read, and stays there. */
export function withoutWriting(session: Session): Session {
  const ignore = (): void => undefined;
  const stateFolder = overriding<StateFolder>(session.stateFolder, {
    addPendingReactions: () => Promise.resolve(),
    clearPendingReaction: ignore,
    removeStaleSession: ignore,
  });
  return overriding<Session>(session, { stateFolder, log: ignore });
}

const overriding = <Target extends object>(target: Target, overrides: Partial<Target>): Target =>
  new Proxy(target, {
    get(_, name): unknown {
      const value: unknown = Reflect.get(name in overrides ? overrides : target, name);
      return typeof value === 'function' ? value.bind(target) : value;
    },
  });
