// Ansible's YAML parser lets the further lines of a quoted text, a [list] or a {map} begin in any column. YAML 1.2 does not.
import { CST, Lexer } from 'yaml';

const DEEPEST_INDENT = 200;

/** Yields each token that is not a plain or block scalar, with the offset at which it begins. */
function* tokensFrom(text: string, start: number): Generator<[token: string, offset: number]> {
  let [offset, isScalar] = [start, false];
  for (const token of new Lexer().lex(text.slice(start))) {
    const isMarker = token === CST.DOCUMENT || token === CST.FLOW_END || token === CST.SCALAR;
    if (!isMarker && !isScalar) yield [token, offset];
    if (!isMarker) offset += token.length;
    isScalar = token === CST.SCALAR;
  }
}

/** Reads the value at `start` as a document of its own, in which indentation does not matter. */
function endOf(text: string, start: number): number {
  let depth = 0;
  for (const [token, offset] of tokensFrom(text, start)) {
    if (token === '[' || token === '{') depth++;
    else if (token === ']' || token === '}') depth--;
    if (depth === 0) return offset + token.length;
  }
  return text.length;
}

function nextSpanningLines(text: string, from: number): [start: number, end: number] | undefined {
  let end = from;
  for (const [token, start] of tokensFrom(text, from)) {
    if (start < end || !/^["'[{]/.test(token)) continue;
    end = endOf(text, start);
    if (text.slice(start, end).includes('\n')) return [start, end];
  }
  return undefined;
}

/** Indents those lines past their key, which changes neither the values nor the line numbers. */
export function reindent(text: string): string {
  let [result, done] = ['', 0];
  for (let span; (span = nextSpanningLines(text, done));) {
    const [start, end] = span;
    const column = start - text.lastIndexOf('\n', start);
    const indent = ' '.repeat(Math.min(column, DEEPEST_INDENT));
    result += text.slice(done, start) + text.slice(start, end).replaceAll('\n', `\n${indent}`);
    done = end;
  }
  return result + text.slice(done);
}
