import { z } from 'zod';
import type { FileOperation } from '../../platform/operation.js';
import { absolutePath, plainText } from '../arguments.js';
import { defineState } from '../state.js';
import { cannot, change, right } from '../verdict.js';
import { attributeChanges, listed, ownerArguments, resolveAttributes } from './attributes.js';
import { makedirs, parentOperations } from './parents.js';
import { refuseRoot, removablePath } from './removal.js';

export const fileSymlink = defineState({
  name: 'file.symlink',
  summary: 'A symlink points at this target. A link that points elsewhere is switched in one step.',
  example: '/srv/app/current:\n  file.symlink:\n    - target: releases/42\n',
  platforms: ['posix'],
  schema: z.strictObject({
    name: removablePath.describe('The link.'),
    target: plainText.min(1).describe('Where it points. That need not exist.'),
    force: z.boolean().default(false).describe('Remove a file or directory that is in the way.'),
    backupname: absolutePath.optional().describe('Move what is in the way here instead.'),
    ...ownerArguments,
    makedirs,
  }),
  async check(args, host) {
    const { target, backupname } = args;
    const [found, attributes, backup] = await Promise.all([
      host.locate(args.name, { follow: false }),
      resolveAttributes(host, args),
      backupname === undefined ? undefined : host.locate(backupname, { follow: false }),
    ]);
    const { entry, path } = found;
    refuseRoot(host, path);
    const ofOwner = await attributeChanges(host, entry?.type === 'symlink' ? entry : null, args, attributes);
    if (entry?.target === target) {
      if (listed(ofOwner) === '') return right(`it points at ${target}`);
      const operations = [{ kind: 'set-attributes', path, ...attributes } as const];
      return change({
        todo: `set ${listed(ofOwner)}`,
        done: `set ${listed(ofOwner)}`,
        changes: ofOwner,
        operations,
      });
    }

    const operations: FileOperation[] = parentOperations(found, args.makedirs, attributes);
    const obstacle = entry && entry.type !== 'symlink' ? entry.type : undefined;
    if (obstacle && backup) {
      if (backup.entry)
        return cannot(`${backup.path} already exists. Remove it, or choose another "backupname".`);
      operations.push(...parentOperations(backup, args.makedirs, {}), {
        kind: 'rename',
        path,
        to: backup.path,
      });
    } else if (obstacle && !args.force) {
      return cannot(
        `${path} exists and is not a symlink. Set "backupname" to move it, or "force: true" to remove it.`,
      );
    } else if (obstacle === 'directory') {
      operations.push({ kind: 'remove', path });
    }
    return change({
      todo: `point it at ${target}`,
      done: `pointed it at ${target}`,
      changes: {
        target: { old: entry?.target ?? null, new: target },
        ...(obstacle && { [obstacle]: { old: path, new: backup?.path ?? null } }),
        ...ofOwner,
      },
      operations: [
        ...operations,
        { kind: 'symlink', path, target, uid: attributes.uid, gid: attributes.gid },
      ],
    });
  },
});
