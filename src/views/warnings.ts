import { toned, type Line } from './text/line.js';

/** Something went wrong beside the run, and the run went on. */
export const warningMessageLines = (message: string): Line[] => [[toned('yellow', 'warning: '), message]];
