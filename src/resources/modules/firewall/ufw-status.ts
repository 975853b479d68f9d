// Reads the rules in the output of `ufw status verbose`.
import { isWithin, readAddress } from '../../../python/ip-address.js';
import { networkIn, type Rule } from './rules.js';

/** ufw keeps a list of rules for each family, so its rules always have a source. It also has the action `limit`. */
export interface Entry extends Omit<Rule, 'action'> {
  readonly action: string;
  readonly from: string;
  /** It refuses, but comes after a rule that allows some of the same packets. */
  readonly isShadowed?: boolean;
}

export const [ANY_4, ANY_6] = ['0.0.0.0/0', '::/0'];

/** A rule that tssh could have made. Those for an interface, an application or a destination do not match. */
const LINE =
  /^(?:Anywhere|([\d:]+)\/(tcp|udp))( \(v6\))? +([A-Z]+) IN +(\S+)(?: \(v6\))?(?: +\(log(?:-all)?\))? *(?:#.*)?$/gm;

/** A rule of any form that lets packets in: its columns `To` and `From`. */
const ALLOWING = /^(.*?) (?:ALLOW|LIMIT) IN +([^#\n]*)/gm;

const PORTS = /(?:^| )(\d+(?:[:,]\d+)*)(?=\/[a-z]| |$)/;
const PROTOCOL = /\/([a-z]+)(?: |$)/;

function portsOverlap(one: string, other: string): boolean {
  const [low = 0, high = low] = one.split(':').map(Number);
  const [otherLow = 0, otherHigh = otherLow] = other.split('-').map(Number);
  return low <= otherHigh && otherLow <= high;
}

function networksOverlap(...texts: readonly [string, string]): boolean {
  const [one, other] = texts.map((text) => readAddress(text));
  return !!one && !!other && (isWithin(one, other) || isWithin(other, one));
}

/** Whether a rule with these columns matches some of the entry's packets. */
function overlaps(to: string, from: string, { port, protocol, from: source }: Entry): boolean {
  const [address = ''] = from.replace(PROTOCOL, ' ').split(' ');
  const network = networkIn(address) ?? (`${to}${from}`.includes('(v6)') ? ANY_6 : ANY_4);
  const [ports, only] = [PORTS.exec(to)?.[1], PROTOCOL.exec(`${to} ${from}`)?.[1]];
  return (
    networksOverlap(network, source) &&
    (!only || !protocol || only === protocol) &&
    (!ports || !port || ports.split(',').some((each) => portsOverlap(each, port)))
  );
}

export function entriesIn(status: string): Entry[] {
  const allowing = [...status.matchAll(ALLOWING)];
  return [...status.matchAll(LINE)].flatMap((line) => {
    const [, port, protocol, v6, action = '', source = ''] = line;
    const from = source === 'Anywhere' ? (v6 ? ANY_6 : ANY_4) : networkIn(source);
    if (!from) return [];
    const entry = { action: action.toLowerCase(), port: port?.replace(':', '-'), protocol, from };
    const isShadowed =
      action !== 'ALLOW' &&
      allowing.some((each) => each.index < line.index && overlaps(each[1] ?? '', each[2] ?? '', entry));
    return { ...entry, isShadowed };
  });
}
