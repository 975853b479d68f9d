import { defineFunction, PyError, type PyValue } from '../../../../python/index.js';
import { asText } from '../../python/arguments.js';
import { readFloat } from '../numbers.js';

const DAY_MS = 86_400_000;
const SHORTHANDS = new Map(
  Object.entries({
    c: '%a %b %e %H:%M:%S %Y',
    D: '%m/%d/%y',
    F: '%Y-%m-%d',
    h: '%b',
    n: '\n',
    r: '%I:%M:%S %p',
    R: '%H:%M',
    t: '\t',
    T: '%H:%M:%S',
    x: '%m/%d/%y',
    X: '%H:%M:%S',
  }),
);

/** Parses a date: None is the current time, a number is seconds since 1970, and text may also be an ISO date. */
function dateOf(value: PyValue): Date {
  if (value === null || value === 'now') return new Date();
  const seconds = readFloat(value);
  const iso =
    typeof value === 'string' && /^\d{4}[-/]\d\d[-/]\d\d/.test(value) ? value.replaceAll('/', '-') : '';
  const date = new Date(seconds === undefined ? iso.replace(/^.{10}$/, '$&T00:00') : seconds * 1000);
  if (Number.isNaN(date.getTime()))
    throw new PyError('A date must be None, seconds since 1970, or like "2024-12-31 23:59".');
  return date;
}

/** Maps each `strftime` letter to text, or to `[number, width, padding]`, in the controller's time zone. */
function fieldsOf(date: Date): Map<string, string | [number, number, string?]> {
  const [year, day, hour, weekday] = [date.getFullYear(), date.getDate(), date.getHours(), date.getDay()];
  const days = Date.UTC(year, date.getMonth(), day) / DAY_MS;
  const daysInto = (whichYear: number): number => days - Date.UTC(whichYear, 0) / DAY_MS;
  const sinceMonday = (weekday + 6) % 7;
  const isoYear = new Date((days - sinceMonday + 3) * DAY_MS).getUTCFullYear();
  const [month, dayName] = [
    date.toLocaleString('en-US', { month: 'long' }),
    date.toLocaleString('en-US', { weekday: 'long' }),
  ];
  return new Map(
    Object.entries<string | [number, number, string?]>({
      a: dayName.slice(0, 3),
      A: dayName,
      b: month.slice(0, 3),
      B: month,
      C: [Math.floor(year / 100), 2],
      d: [day, 2],
      e: [day, 2, ' '],
      f: [date.getMilliseconds() * 1000, 6],
      G: [isoYear, 1],
      H: [hour, 2],
      I: [hour % 12 || 12, 2],
      j: [daysInto(year) + 1, 3],
      k: [hour, 2, ' '],
      l: [hour % 12 || 12, 2, ' '],
      m: [date.getMonth() + 1, 2],
      M: [date.getMinutes(), 2],
      p: hour < 12 ? 'AM' : 'PM',
      s: [Math.floor(date.getTime() / 1000), 1],
      S: [date.getSeconds(), 2],
      u: [sinceMonday + 1, 1],
      U: [Math.floor((daysInto(year) + 7 - weekday) / 7), 2],
      V: [Math.floor((daysInto(isoYear) - sinceMonday + 3) / 7) + 1, 2],
      w: [weekday, 1],
      W: [Math.floor((daysInto(year) + 7 - sinceMonday) / 7), 2],
      y: [year % 100, 2],
      Y: [year, 1],
      // Salt's datetimes have no time zone, so `%z` and `%Z` are empty.
      z: '',
      Z: '',
      '%': '%',
    }),
  );
}

function strftime(date: Date, format: string): string {
  const fields = fieldsOf(date);
  const spelt = format.replace(/%(.)/gs, (whole, letter: string) => SHORTHANDS.get(letter) ?? whole);
  return spelt.replace(/%(-?)(.)/gs, (whole, unpadded: string, letter: string) => {
    const field = fields.get(letter) ?? whole;
    return typeof field === 'string'
      ? field
      : String(field[0]).padStart(unpadded ? 0 : field[1], field[2] ?? '0');
  });
}

export const DATE_FILTERS = ['strftime', 'date_format'].map((name) =>
  defineFunction(name, ['date', 'format?'], ([value, format = '%Y-%m-%d']) =>
    strftime(dateOf(value), asText(format, 'The format')),
  ),
);
