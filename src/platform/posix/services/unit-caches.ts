import type { DefinitionCache } from '../../api/services.js';
import { stripComments } from '../../shell/strip-comments.js';
import reloadUserManagers from './reload-user-managers.sh';

const SYSTEM_FOLDER =
  /^(?:\/etc|\/run|(?:\/usr(?:\/local)?)?\/lib)\/systemd(?:$|\/system(?:\.control|\.attached)?(?:\/|$))/;
const USER_FOLDER = /\/systemd\/user(?:\.control)?(?:\/|$)/;

/** A unit file may lie anywhere, with a link to it in one of systemd's folders. */
const UNIT_NAME = /\.(?:service|socket|timer|path|mount|automount|target|slice)$/;

/** systemd keeps the unit files that it has read. The keys name files in hosts' state folders, so they must not change. */
export const UNIT_CACHES: readonly DefinitionCache[] = [
  {
    key: 'systemd_system',
    title: 'systemctl daemon-reload',
    needsRoot: true,
    holds: (path) => SYSTEM_FOLDER.test(path) || (UNIT_NAME.test(path) && !USER_FOLDER.test(path)),
    reload: { kind: 'run', command: ['systemctl', '--no-ask-password', 'daemon-reload'] },
  },
  {
    key: 'systemd_user',
    title: 'systemctl --user daemon-reload',
    needsRoot: false,
    holds: (path) => USER_FOLDER.test(path),
    reload: { kind: 'run', command: stripComments(reloadUserManagers) },
  },
];
