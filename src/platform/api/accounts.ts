import type { RunCommand } from './operation.js';

export interface User {
  readonly name: string;
  readonly uid: number;
  readonly gid: number;
  readonly fullName: string;
  readonly home: string;
  readonly shell: string;
}

export interface Group {
  readonly name: string;
  readonly gid: number;
  readonly members: readonly string[];
}

/** The password aging columns of /etc/shadow, in days. `date` and `expire` count from 1970, and -1 means "none". */
export const AGING_FIELDS = ['date', 'mindays', 'maxdays', 'warndays', 'inactdays', 'expire'] as const;
export type Aging = Readonly<Partial<Record<(typeof AGING_FIELDS)[number], number>>>;

export interface Credentials extends Aging {
  readonly hash: string;
}

export interface UserSettings extends Partial<Omit<User, 'name'>> {
  /** Allows a uid that another user already has. */
  readonly sharesId: boolean;
}

export interface NewUser extends UserSettings {
  readonly system: boolean;
  readonly createHome: boolean;
  /** Without a `gid`: whether the user gets a group of its own name. If absent, the host's default applies. */
  readonly ownGroup?: boolean;
}

export type AccountEdit = { readonly name: string } & (
  | ({ readonly kind: 'add-user' } & NewUser)
  | ({ readonly kind: 'change-user' } & UserSettings)
  | {
      readonly kind: 'remove-user';
      readonly purge: boolean;
      readonly force: boolean;
      readonly home?: string;
      /** The gid of a group of the user's name that must stay. */
      readonly keptGid?: number;
    }
  | { readonly kind: 'set-password'; readonly hash: string }
  | { readonly kind: 'set-aging'; readonly aging: Aging }
  | {
      readonly kind: 'add-group';
      readonly gid?: number;
      readonly system: boolean;
      readonly sharesId: boolean;
    }
  | { readonly kind: 'change-group'; readonly gid: number; readonly sharesId: boolean }
  | { readonly kind: 'remove-group' }
  | { readonly kind: 'join' | 'leave'; readonly group: string }
);

/** Reads through the host's cache, and builds operations without running them. */
export interface AccountManager {
  credentials(user: string): Promise<Credentials | null>;
  /** The host's own groups that list the user as a member. */
  groupsOf(user: string): Promise<readonly string[]>;
  operations(edits: readonly AccountEdit[]): Promise<readonly RunCommand[]>;
}
