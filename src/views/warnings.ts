import { toned, type Line } from './text/line.js';

/** Formats a warning about something that did not stop the run, such as a job record that cannot be written. */
export const warningMessageLines = (message: string): Line[] => [[toned('yellow', 'warning: '), message]];
