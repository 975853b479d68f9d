import { stripComments } from '../../shell/strip-comments.js';
import remove from './remove.sh';

/** The shell functions that remove a tree, for the library and for commands that remove one themselves. */
export const REMOVING = stripComments(remove);
