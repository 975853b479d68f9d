// What the benchmark prints: Markdown tables, which paste into the manual.

export type Goal = { atMost: number } | { atLeast: number };

const rounded = (value: number) => value.toFixed(value < 10 ? 2 : value < 100 ? 1 : 0);
export const inSeconds = (seconds: number) =>
  seconds < 0.1 ? `${rounded(seconds * 1000)} ms` : `${rounded(seconds)} s`;

/** The rows' keys are the headings. A column that no row fills is left out. */
export function printTable(rows: Record<string, string | undefined>[]) {
  if (rows.length === 0) return;
  const headings = [...new Set(rows.flatMap(Object.keys))].filter((key) => rows.some((row) => row[key]));
  const lines = [headings, ...rows.map((row) => headings.map((heading) => row[heading] ?? ''))];
  const widths = headings.map((_, column) => Math.max(...lines.map((cells) => cells[column].length)));
  const rule = widths.map((width) => '-'.repeat(width));
  console.log();
  for (const cells of lines.toSpliced(1, 0, rule))
    console.log(`| ${cells.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`);
}

/** A ratio or other figure that a goal is stated in. One that is NaN lacks a tool's time, and is left out. */
export type Figure = [measure: string, value: number, unit: string, goal?: Goal];

const allTimes: Record<string, string>[] = [];
const allGoals: Record<string, string | undefined>[] = [];

function judged(value: number, unit: string, goal: Goal) {
  const [words, bound, met] =
    'atMost' in goal
      ? ['At most', goal.atMost, value <= goal.atMost]
      : ['At least', goal.atLeast, value >= goal.atLeast];
  return { Goal: `${words} ${bound}${unit}`, Met: met ? 'Yes' : 'No' };
}

export function printFigures(work: string, figures: Figure[]) {
  const rows = figures
    .filter(([, value]) => !Number.isNaN(value))
    .map(([measure, value, unit, goal]) => ({
      Work: work,
      Measure: measure,
      Result: rounded(value) + unit,
      ...(goal && judged(value, unit, goal)),
    }));
  printTable(rows);
  allGoals.push(...rows.filter((row) => row.Goal));
}

/** Adds a line to the summary's table of tools side by side. */
export function addToSummary(work: string, results: Record<string, { seconds: number }>) {
  const times = Object.entries(results).map(([tool, { seconds }]) => [tool, inSeconds(seconds)]);
  allTimes.push({ Work: work, ...Object.fromEntries(times) });
}

export function printSummary() {
  if (allTimes.length + allGoals.length > 0) console.log('\nSummary');
  printTable(allTimes);
  printTable(allGoals);
}
