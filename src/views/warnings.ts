import { toned, type Line } from './text/line.js';

/** Formats a warning about something that did not stop the run, such as a job record that cannot be written. */
export const warningMessageLines = (message: string): Line[] => [[toned('yellow', 'warning: '), message]];

const INVENTORY_WARNINGS_SHOWN = 5;

/** Every command prints these, so only the first few are shown. */
export function inventoryWarningLines(warnings: readonly string[]): Line[] {
  const lines = warnings.slice(0, INVENTORY_WARNINGS_SHOWN).flatMap((warning): Line[] => {
    const [first = '', ...quoted] = warning.split('\n');
    return [...warningMessageLines(first), ...quoted.map((line) => [line])];
  });
  const more = warnings.length - INVENTORY_WARNINGS_SHOWN;
  return more > 0 ? [...lines, [`... and ${more} more`]] : lines;
}
