// Validates names. Each function returns what is wrong, as the end of a sentence, or undefined if nothing is.
/** Checks that a name is safe to pass to ssh and to show on a terminal. */
function wordFlaw(word: string): string | undefined {
  if (word === '') return 'must not be empty';
  if (word.length > LONGEST_NAME) return `must not be longer than ${LONGEST_NAME} characters`;
  if (word.startsWith('-')) return 'must not begin with "-"';
  if (/[\s\p{Cc}\p{Cf}]/u.test(word)) return 'must not hold white space or control characters';
  return undefined;
}

const LONGEST_NAME = 255;

/** Checks the name of a host or group, which must also be possible to write in a target. */
export function nameFlaw(name: string): string | undefined {
  const [mark] = /^[@!&]|[,*?[\]{}()|\\/"]/.exec(name) ?? [];
  return wordFlaw(name) ?? (mark && `must not hold ${JSON.stringify(mark)}, which a target could not name`);
}

export function addressFlaw(address: string): string | undefined {
  if (address.includes('@')) return 'must not hold a user. Give that as "user"';
  if (address.includes('/')) return 'must be a host name or an IP address, without "/"';
  if (/^(?:[^:]*|\[.*\]):\d+$/.test(address)) return 'must not hold a port. Give that as "port"';
  if (/[[\]]/.test(address)) return 'must be one address, without brackets';
  return wordFlaw(address) ?? markFlaw(address, /['"`$\\;&<>|(){}*?!#~]/);
}

export const userFlaw = (user: string): string | undefined =>
  wordFlaw(user) ?? markFlaw(user, /['"`;&<>|(){}]|\\$/);

/**
 * Refuses shell syntax, because ProxyCommand and `Match exec` put addresses and users into shell commands.
 */
function markFlaw(word: string, marks: RegExp): string | undefined {
  const [mark] = marks.exec(word) ?? [];
  return mark && `must not hold ${JSON.stringify(mark)}`;
}
