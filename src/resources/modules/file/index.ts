import type { StateDefinition } from '../../api/state.js';
import { fileAbsent } from './absent.js';
import { fileAppend, filePrepend } from './append.js';
import { fileBlockAbsent, fileBlockreplace } from './blockreplace.js';
import { fileComment, fileUncomment } from './comment.js';
import { fileCopy } from './copy.js';
import { fileDirectory } from './directory.js';
import { fileKeyvalue } from './keyvalue.js';
import { fileLine } from './line.js';
import { fileManaged } from './managed.js';
import { filePatch } from './patch.js';
import { fileExists, fileMissing } from './presence.js';
import { fileRead } from './read.js';
import { fileRecurse } from './recurse.js';
import { fileRename } from './rename.js';
import { fileReplace } from './replace.js';
import { fileSerialize } from './serialize.js';
import { fileSymlink } from './symlink.js';
import { fileTouch } from './touch.js';

export const states: readonly StateDefinition[] = [
  fileAbsent,
  fileAppend,
  fileBlockAbsent,
  fileBlockreplace,
  fileComment,
  fileCopy,
  fileDirectory,
  fileExists,
  fileKeyvalue,
  fileLine,
  fileManaged,
  fileMissing,
  filePatch,
  filePrepend,
  fileRead,
  fileRecurse,
  fileRename,
  fileReplace,
  fileSerialize,
  fileSymlink,
  fileTouch,
  fileUncomment,
];
