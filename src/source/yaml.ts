import { Composer, Lexer, LineCounter, Parser, type CST, type Document } from 'yaml';
import { formatCount, LIMITS } from './limits.js';
import type { Node } from './node.js';
import { InputError, type InputErrorCode, type Origin } from './problem.js';
import { explainSyntaxError } from './yaml-mistakes.js';
import { TOO_DEEP, treeOf, type YamlSource } from './yaml-tree.js';

export interface YamlOptions {
  readonly code: InputErrorCode;
  /** Maps a line of the text, from 1, to the line that the user wrote. */
  readonly locate: (line: number) => Origin;
}

/** The `locate` of a text that is the user's file itself. */
export function linesOf(file: string, text: string): (line: number) => Origin {
  const lines = text.split('\n');
  let last: Origin | undefined;
  return (line) => (last?.line === line ? last : (last = { file, line, text: lines[line - 1] ?? '' }));
}

/** Parses one YAML or JSON document. An empty one is an empty scalar. */
export function parseYaml(text: string, { code, locate }: YamlOptions): Node {
  const counter = new LineCounter();
  counter.addNewLine(0);
  const lastOffset = Math.max(0, text.trimEnd().length - 1);
  const source: YamlSource = {
    text,
    locate,
    lineAt: (offset) => counter.linePos(Math.min(offset, lastOffset)).line,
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
  // Scalars stay text for Scalar to read. The library's own check for repeated keys takes quadratic time.
  const composer = new Composer({ schema: 'failsafe', merge: false, uniqueKeys: false });
  // A file that is not YAML at all yields an Error for each token, and their stacks would fill the heap.
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  try {
    return [...composer.compose(tokensWithinLimits(source, counter), true)];
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
}

/** The library builds a double-quoted string a character at a time, at this many to the cost of a token. */
const QUOTED_CHARACTERS_A_TOKEN = 4;
/** A document brings a schema of its own. */
const TOKENS_A_DOCUMENT = 100;

/** Stops at a limit while parsing, before the library has spent the heap or the stack. */
function* tokensWithinLimits(source: YamlSource, counter: LineCounter): Generator<CST.Token> {
  const parser = new Parser(counter.addNewLine);
  const refuse = (message: string): never => source.refuse({ line: source.lineAt(parser.offset), message });
  let tokens = 0;
  for (const lexeme of new Lexer().lex(source.text)) {
    tokens += lexeme.startsWith('"') ? Math.ceil(lexeme.length / QUOTED_CHARACTERS_A_TOKEN) : 1;
    if (tokens > LIMITS.yamlTokens) {
      refuse(`the file passes the limit of ${formatCount(LIMITS.yamlTokens)} YAML tokens here. Split it up.`);
    }
    for (const token of parser.next(lexeme)) {
      if (token.type === 'document') tokens += TOKENS_A_DOCUMENT;
      yield token;
    }
    // Besides collections, the stack holds the document and a scalar.
    if (parser.stack.length > LIMITS.nesting + 2) refuse(TOO_DEEP);
  }
  yield* parser.end();
}
