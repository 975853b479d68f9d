import { z } from 'zod';
import { absolutePath } from '../../api/arguments.js';

/** Whether the text is safe in a field of /etc/passwd: no colon and no control character. */
const isColumn = (text: string): boolean => !/[:\p{Cc}]/u.test(text);
const NO_COLUMN = 'must not hold a colon or a line break';
const column = z.string().refine(isColumn, NO_COLUMN);
const detail = z.string().regex(/^[^,:\p{Cc}]*$/u, 'must not hold a comma, a colon or a line break');
const days = z.int().min(-1).optional();

export const newName = z
  .string()
  .regex(/^(?!\d+$)\w[\w.@-]*\$?$/, 'must be the name of an account: letters, digits and _ . @ -');

export const groupReference = z
  .string()
  .regex(/^[^-,:\p{Cc}][^,:\p{Cc}]*$/u, 'must be the name or number of one group');

export const accountId = z
  .int()
  .min(0)
  .max(2 ** 32 - 2);

export const userSchema = z.strictObject({
  name: newName.describe('The login name.'),
  uid: accountId.optional().describe('Its number. Without it, the next free one.'),
  gid: groupReference.optional().describe('Its primary group, by name or number. That group must exist.'),
  gid_from_name: z.boolean().default(false).describe("Its primary group is the one of the user's name."),
  usergroup: z
    .boolean()
    .optional()
    .describe('Whether a new user without `gid` gets a group of its own name.'),
  allow_uid_change: z.boolean().default(false).describe('An existing user may be given another `uid`.'),
  allow_gid_change: z.boolean().default(false).describe('An existing user may be given another `gid`.'),
  unique: z.boolean().default(true).describe('With `false`, another user may have the same `uid`.'),
  system: z.boolean().default(false).describe("A new user's number is from the system's range."),
  groups: z
    .array(groupReference)
    .optional()
    .describe('Its further groups. Without it, it stays in those it is in.'),
  optional_groups: z.array(groupReference).default([]).describe('Groups that it joins if they exist.'),
  remove_groups: z.boolean().default(true).describe('With `groups`, it leaves those that are not listed.'),
  home: absolutePath.refine(isColumn, NO_COLUMN).optional().describe('Its home. An old one is not moved.'),
  createhome: z.boolean().default(true).describe('Create the home if it is missing.'),
  shell: absolutePath.refine(isColumn, NO_COLUMN).optional().describe('Its login shell.'),
  fullname: column.optional().describe("The person's name."),
  roomnumber: detail.optional().describe('The second part of the comment field.'),
  workphone: detail.optional().describe('The third.'),
  homephone: detail.optional().describe('The fourth.'),
  other: column.optional().describe('The rest of it.'),
  password: z.string().min(1).optional().describe('The hash of its password, as in `/etc/shadow`.'),
  hash_password: z
    .boolean()
    .default(false)
    .describe('`password` is plain text, to be hashed on the controller.'),
  enforce_password: z.boolean().default(true).describe('With `false`, a password that has been set is kept.'),
  empty_password: z.boolean().default(false).describe('It needs no password to log in.'),
  date: days.describe('When its password was last changed, in days since 1970.'),
  mindays: days.describe('The fewest days between changes of its password.'),
  maxdays: days.describe('The most days between them. -1 is no limit.'),
  warndays: days.describe('For how many days before that it is warned.'),
  inactdays: days.describe('For how many days after that it may still log in.'),
  expire: days.describe('When the account ends, in days since 1970. -1 is never.'),
});

export type UserArguments = z.output<typeof userSchema>;
