// Tells whether a quoted word that follows some shell text stays one literal word. Where shells differ, it says no.

const ENDS_WORD = String.raw`[\s;&|()<>]`;
const TOKEN = new RegExp(
  [
    String.raw`\\[^]?|\$?\(\(|\$[({['"]|\$\$|<<<`,
    String.raw`<<(?:-?[ \t]*(?<mark>['"]?)(?<delimiter>\w+)\k<mark>(?=${ENDS_WORD}))?`,
    String.raw`(?<![^\s;&|(])case(?=\s)|[^]`,
  ].join('|'),
  'y',
);

/** An open construct is known by the character that closes it. This is a ")" that belongs to arithmetic. */
const ARITHMETIC = ') of arithmetic';
const OPENED_BY: Readonly<Record<string, readonly string[]>> = {
  '$(': [')'],
  '${': ['}'],
  '$[': [']'],
  '$((': [ARITHMETIC, ARITHMETIC],
};

/** Matches the rest of a here-document. Shells disagree on a line that is continued, so that never matches. */
const bodyOf = (operator: string, delimiter: string): RegExp => {
  const end = String.raw`${operator.startsWith('<<-') ? '\t*' : ''}${delimiter}\n`;
  return new RegExp(String.raw`(?:(?!${end})[^\n]*(?<!\\)\n)*${end}`, 'y');
};

/** The construct that is open at the end of `text` and in which `quote` does not protect a word, if there is one. */
export function openConstruct(text: string): string | undefined {
  const open: string[] = [];
  let documents: RegExp[] = [];
  let at = 0;
  let previous = '';
  const skip = (rest: RegExp): boolean => {
    rest.lastIndex = at;
    const isClosed = rest.test(text);
    at = rest.lastIndex;
    return isClosed;
  };

  while (at < text.length) {
    TOKEN.lastIndex = at;
    const match = TOKEN.exec(text);
    const [token, delimiter] = [match?.[0] ?? '', match?.groups?.['delimiter']];
    const startsWord = /^[\s;&|(]?$/.test(previous);
    previous = token;
    const inside = open.at(-1) ?? ')';
    at += token.length;

    if (token === '\\') return 'after a backslash';
    if (token === '$' && at === text.length) return 'inside an expansion';
    if (token === '`') {
      if (!skip(/(?:[^`\\]|\\[^])*`/y)) return 'inside backquotes';
    } else if (OPENED_BY[token]) open.push(...OPENED_BY[token]);
    else if (inside === '"') {
      if (token === '"' || token === '$"') open.pop();
      // A longer token may hold a quote, so only its first character counts here.
      else if (delimiter) at -= token.length - 1;
    } else if (token === '"' || token === '$"') open.push('"');
    else if (token === "'" || token === "$'") {
      // Shells disagree on where these end: in $'...' with a backslash, and in an expansion within double quotes.
      if (inside !== ')' && open.includes('"')) return 'after quotes in an expansion';
      if (!skip(token === "'" ? /[^']*'/y : /[^'\\]*'/y)) return 'inside quotes';
    } else if (inside !== ')') {
      const opener = inside === ARITHMETIC ? '(' : inside === ']' ? '[' : undefined;
      if (token === opener || (token === '((' && opener === '('))
        open.push(...Array<string>(token.length).fill(inside));
      else if (token === inside.charAt(0)) open.pop();
    } else if (token === '(') open.push(')');
    else if (token === '((') open.push(ARITHMETIC, ARITHMETIC);
    else if (token === ')') open.pop();
    // A pattern's ")" would be taken for the end of the substitution.
    else if (token === 'case' && open.includes('"')) return 'after a "case" within quotes';
    else if (token === '#' && startsWord) {
      if (!skip(/[^\n]*(?=\n)/y)) return 'in a comment';
    } else if (token === '<<') return 'after a here-document';
    else if (delimiter) documents.push(bodyOf(token, delimiter));
    else if (token === '\n') {
      if (!documents.every(skip)) return 'in a here-document';
      documents = [];
    }
  }
  // A command substitution starts afresh within double quotes, but arithmetic evaluates what it prints.
  if (open.at(-1) === '"') return 'inside quotes';
  return open.some((closer) => closer !== ')' && closer !== '"') ? 'inside an expansion' : undefined;
}
