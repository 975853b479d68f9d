import { Composer, Lexer, LineCounter, Parser, type CST, type Document } from 'yaml';
import { formatCount, LIMITS } from '../limits.js';
import type { Node } from '../node.js';
import { InputError, type InputErrorCode, type Origin } from '../problem.js';
import type { SecretResolver } from '../secret.js';
import { explainSyntaxError } from './yaml-mistakes.js';
import { TOO_DEEP, treeOf, type YamlDialect, type YamlSource } from './yaml-tree.js';

export interface YamlOptions {
  readonly code: InputErrorCode;
  /** Maps a line number of the text, counted from 1, to the line that the user wrote. */
  readonly locate: (line: number) => Origin;
  /** Without it, secret tags such as `!env` are an error. */
  readonly secrets?: SecretResolver;
  readonly dialect?: YamlDialect;
}

/** Returns a `locate` function for text that is the user's file itself, not a rendered template. */
export function linesOf(file: string, text: string): (line: number) => Origin {
  const lines = text.split('\n');
  let last: Origin | undefined;
  return (line) => (last?.line === line ? last : (last = { file, line, text: lines[line - 1] ?? '' }));
}

/** Parses one YAML or JSON document. An empty one is an empty scalar. */
export function parseYaml(text: string, { code, locate, secrets, dialect }: YamlOptions): Node {
  const counter = new LineCounter();
  counter.addNewLine(0);
  const lastOffset = text.trimEnd().length - 1;
  const source: YamlSource = {
    text,
    locate,
    secrets,
    dialect,
    lineAt: (offset) => counter.linePos(Math.max(0, Math.min(offset, lastOffset))).line,
    refuse({ line, message }) {
      throw new InputError(code, { message, at: locate(line) });
    },
  };

  const documents = compose(source, counter);
  for (const document of documents) {
    const [first] = document.errors.sort((a, b) => a.pos[0] - b.pos[0]);
    if (first) source.refuse(explainSyntaxError(first, document, source));
  }
  const [document, second] = documents.filter(({ contents }) => contents?.range[0] !== contents?.range[1]);
  if (second) {
    source.refuse({
      line: source.lineAt(second.range[0]),
      message: 'a second YAML document starts here, and a file holds only one. Remove the "---" or "...".',
    });
  }
  return treeOf(document?.contents ?? null, source);
}

function compose(source: YamlSource, counter: LineCounter): Document.Parsed[] {
  // The failsafe schema leaves scalars as text, for `Scalar` to interpret. `treeOf` checks for repeated keys,
  // because the library's check takes quadratic time.
  const composer = new Composer({ schema: 'failsafe', merge: false, uniqueKeys: false });
  // A file that is not YAML at all can yield an Error for each token, and their stacks would fill the heap.
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  try {
    return [...composer.compose(tokensWithinLimits(source, counter), true)];
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
}

/** The weights of tokens on which the parser spends extra memory, as measured with a small heap. */
const HEAVY_MARKS = new Map([
  ['[', 7],
  ['{', 7],
  ['-', 4],
  ['?', 6],
  [':', 3],
  [',', 3],
  ['---', 100],
  ['...', 100],
]);

function weightOf(lexeme: string, previous: string): number {
  // A colon without a key creates an empty key, as `?` does.
  if (lexeme === ':' && /^[\s,]*$/.test(previous)) return weightOf('?', previous);
  if (lexeme.length <= 3) return HEAVY_MARKS.get(lexeme) ?? 1;
  // The parser builds double-quoted text one character at a time, and other text one line at a time.
  let weight = lexeme.startsWith('"') ? Math.ceil(lexeme.length / 4) : 1;
  for (let at = lexeme.indexOf('\n'); at >= 0; at = lexeme.indexOf('\n', at + 1)) weight++;
  return weight;
}

/** Parses the text into tokens, and stops at a limit before the parser can exhaust the heap or the stack. */
function* tokensWithinLimits(source: YamlSource, counter: LineCounter): Generator<CST.Token> {
  const parser = new Parser(counter.addNewLine);
  const refuse = (message: string): never => source.refuse({ line: source.lineAt(parser.offset), message });
  let tokens = 0;
  let previous = '';
  for (const lexeme of new Lexer().lex(source.text)) {
    tokens += weightOf(lexeme, previous);
    previous = lexeme;
    if (tokens > LIMITS.yamlTokens) {
      refuse(`the file passes the limit of ${formatCount(LIMITS.yamlTokens)} YAML tokens here. Split it up.`);
    }
    for (const token of parser.next(lexeme)) {
      yield token;
      // Only the first error is reported.
      if (token.type === 'error') return;
    }
    // Besides collections, the stack holds the document and a scalar.
    if (parser.stack.length > LIMITS.nesting + 2) refuse(TOO_DEEP);
  }
  yield* parser.end();
}
