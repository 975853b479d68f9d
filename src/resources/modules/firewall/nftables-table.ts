// The text of tssh's nftables table. Each rule's comment says what it means, so the saved file and the output of
// `nft list` read alike, however that version of nft spells the rule.
import { isIpv6, ruleIn, textOf, type Action, type Rule } from './rules.js';

export interface Table {
  /** What happens to a packet that no rule matches. With `disabled`, the chain has no hook, and sees no packet. */
  readonly incoming: Action | 'disabled';
  readonly rules: readonly Rule[];
}

export const HEADER = '# The firewall of tssh, format 1.';

/** Deletes the table whether or not it exists. nft applies a whole file as one transaction. */
export const DELETE_TABLE = 'table inet tssh\ndelete table inet tssh\n';

const VERDICTS = { allow: 'accept', deny: 'drop', reject: 'reject' } as const;

/** These come before all rules. IPv6 cannot find its neighbours or routers without the third. */
const FIRST = {
  replies: 'ct state established,related accept',
  loopback: 'iifname "lo" accept',
  neighbours: 'icmpv6 type { 130-136, 143 } accept',
};

/** These come after the rules, so that a source which is denied cannot ping either. */
const LAST = {
  icmp: 'meta l4proto { 1, 58 } accept',
  dhcp: 'meta nfproto ipv4 udp sport 67 udp dport 68 accept',
  dhcpv6: 'ip6 saddr fe80::/10 udp dport 546 accept',
};

const REJECT_REST = 'reject the rest';

const commented = (statements: Readonly<Record<string, string>>): string[] =>
  Object.entries(statements).map(([comment, statement]) => `${statement} comment "${comment}"`);

function lineOf(rule: Rule): string {
  const { from, port, protocol = '', action } = rule;
  const matches = [
    from && `${isIpv6(from) ? 'ip6' : 'ip'} saddr ${from}`,
    port && `${protocol} dport ${port}`,
  ];
  return [...matches.filter(Boolean), VERDICTS[action], `comment "${textOf(rule)}"`].join(' ');
}

export function tableText({ incoming, rules }: Table): string {
  const policy = incoming === 'allow' ? 'accept' : 'drop';
  const lines = [
    ...(incoming === 'disabled' ? [] : [`type filter hook input priority 0; policy ${policy};`]),
    ...commented(FIRST),
    ...rules.filter(({ action }) => action !== 'allow').map(lineOf),
    ...rules.filter(({ action }) => action === 'allow').map(lineOf),
    ...commented({ ...LAST, ...(incoming === 'reject' && { [REJECT_REST]: 'reject' }) }),
  ];
  const chain = lines.map((line) => `\t\t${line}\n`).join('');
  return `${HEADER} Changes by hand are lost.\n${DELETE_TABLE}table inet tssh {\n\tchain input {\n${chain}\t}\n}\n`;
}

/** A line of the table that is not in its chain, such as another chain, or `flags dormant`, which turns it off. */
const BESIDE_CHAIN = /^\t(?!\t|chain input \{$|\}$)/m;

/** `isAltered` says that the table has a line which tssh did not write, or lacks one that it always writes. */
export function tableIn(text: string): Table & { readonly isAltered: boolean } {
  const policy = /hook input .*policy (\w+)/.exec(text)?.[1];
  const comments = [...text.matchAll(/^\t\t(?!type ).*?(?:comment "(.*)")?$/gm)].map(
    ([, comment = '']) => comment,
  );
  const closed = comments.includes(REJECT_REST) ? 'reject' : 'deny';
  const others = comments.filter((comment) => !ruleIn(comment) && comment !== REJECT_REST);
  return {
    incoming: policy === undefined ? 'disabled' : policy === 'accept' ? 'allow' : closed,
    rules: comments.flatMap((comment) => ruleIn(comment) ?? []),
    isAltered: others.join() !== Object.keys({ ...FIRST, ...LAST }).join() || BESIDE_CHAIN.test(text),
  };
}
