import { z } from 'zod';
import { octalMode, plainText } from '../../api/arguments.js';
import { defineState } from '../../api/state.js';
import { attributeWants, movedAside, ownedPath } from '../../files/write/things.js';
import { change, right } from '../../api/verdict.js';
import {
  attributeChanges,
  changedNames,
  ownerArguments,
  resolveAttributes,
} from '../../files/write/attributes.js';
import { backupname, moveOrRemove } from '../../files/write/move-or-remove.js';
import { makedirs, parentOperations } from '../../files/write/parents.js';
import { refuseRoot, removablePath } from '../../files/write/removal.js';

export const fileSymlink = defineState({
  name: 'file.symlink',
  summary: 'A symlink points at this target. A link that points elsewhere is switched in one step.',
  example: '/srv/app/current:\n  file.symlink:\n    - target: releases/42\n',
  platforms: ['posix'],
  effects: 'files',
  schema: z.strictObject({
    name: removablePath.describe('The link.'),
    target: plainText.min(1).describe('Where it points. That need not exist.'),
    force: z.boolean().default(false).describe('Remove a file or directory that is in the way.'),
    backupname,
    ...ownerArguments,
    makedirs,
    dir_mode: octalMode.optional().describe('The mode of the directories that `makedirs` creates.'),
  }),
  owns: (args) => [
    ownedPath(args.name, { type: 'symlink', target: args.target, ...attributeWants(args) }),
    ...movedAside(args),
  ],
  async check(args, host) {
    const { target } = args;
    const [found, attributes] = await Promise.all([
      host.locate(args.name, { follow: false }),
      resolveAttributes(host, args),
    ]);
    const { entry, path } = found;
    refuseRoot(host, path);
    const ofOwner = await attributeChanges(host, entry?.type === 'symlink' ? entry : null, args, attributes);
    if (entry?.target === target) {
      if (changedNames(ofOwner) === '') return right(`it points at ${target}`);
      const operations = [{ kind: 'set-attributes', path, ...attributes, basedOn: 'symlink' } as const];
      return change({
        todo: `set ${changedNames(ofOwner)}`,
        done: `set ${changedNames(ofOwner)}`,
        changes: ofOwner,
        operations,
      });
    }

    const parents = parentOperations(found, args.makedirs, { ...attributes, mode: args.dir_mode });
    const way = entry?.type === 'symlink' ? undefined : await moveOrRemove(host, found, 'symlink', args);
    const basedOn = entry && !way?.operations.length ? entry.type : null;
    return change({
      todo: `point it at ${target}`,
      done: `pointed it at ${target}`,
      changes: {
        target: { old: entry?.target ?? null, new: target },
        ...way?.changes,
        ...ofOwner,
      },
      operations: [
        ...parents,
        ...(way?.operations ?? []),
        { kind: 'symlink', path, target, uid: attributes.uid, gid: attributes.gid, basedOn },
      ],
    });
  },
});
