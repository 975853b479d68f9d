import type { ExpectedState } from '../session/state-folder.js';
import type { FileOperation } from '../api/operation.js';

/**
 * Returns each path that an operation changes, with the state expected there afterwards. Rollback compares
 * against it.
 */
export async function expectedStatesOf(
  operation: FileOperation,
  owes: ExpectedState['owes'],
): Promise<ExpectedState[]> {
  const { path } = operation;
  if (operation.kind === 'remove') return [{ path, type: 'absent', owes }];
  if (operation.kind === 'rename') {
    return [
      { path, type: 'absent', owes },
      { path: operation.to, type: 'moved', owes },
    ];
  }
  const { uid, gid } = operation;
  if (operation.kind === 'symlink')
    return [{ path, type: 'symlink', target: operation.target, uid, gid, owes }];
  const attributes = { path, mode: operation.mode, uid, gid, owes };
  if (operation.kind === 'write')
    return [{ ...attributes, type: 'file', sha256: await operation.content.sha256() }];
  return [{ ...attributes, type: operation.kind === 'make-directory' ? 'directory' : 'same' }];
}
