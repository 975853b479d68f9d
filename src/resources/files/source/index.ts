import { z } from 'zod';
import type { Content } from '../../../platform/api/content.js';
import type { Host } from '../../../platform/api/host.js';
import { HostError } from '../../../platform/api/probe.js';
import { hostPath, plainText } from '../../api/arguments.js';
import { ArgumentError, type Preparation } from '../../api/state.js';
import { download, isUrl, NotFound, shownUrl } from './download.js';
import { contentOnHost } from './on-host.js';
import { isHostUrl, MissingOnOtherHost, otherHostSource } from './other-host.js';
import { expectedHashOf } from './source-hash.js';
import { contentOfFile, type TemplateOptions } from './template.js';

const reference = plainText.min(1);

export const sourceArguments = {
  source: z
    .union([reference, z.array(z.union([reference, z.record(z.string(), z.string())])).min(1)])
    .optional()
    .describe(
      'A file of the state tree, a URL, an absolute path on the host, or `host://NAME/PATH`. Of a list, the first that exists.',
    ),
  source_hash: z
    .string()
    .optional()
    .describe('`sha256=HEX` or another hash of it, or a file or URL that lists one.'),
  source_hash_name: z.string().optional().describe('Its name in that list, if not that in `source`.'),
  skip_verify: z.boolean().default(false).describe('Take a URL with no `source_hash`, and check none.'),
};

/** The value of `source`. An item of a list may give a URL its own hash, as `- URL: HASH`. */
type References = string | readonly (string | Readonly<Record<string, string>>)[];

interface SourceOptions extends TemplateOptions {
  readonly source_hash?: string;
  readonly source_hash_name?: string;
  readonly skip_verify?: boolean;
  /** The argument at which errors are reported. The default is `source`. */
  readonly argument?: string;
}

/** A step's source. Getting its content may need a download, or a read on the host. */
export interface Source {
  /** Set if the step states the SHA-256. A host that already has that content needs no download. */
  readonly sha256?: string;
  readonly size?: number;
  /** Stands for the content where steps are compared: the content itself, its SHA-256, or where it comes from. */
  readonly identity?: Content | string;
  /** Gets the content and verifies it against `source_hash`. Rejects with a HostError. */
  open(host: Host): Promise<Content>;
}

/** Resolves `source` at compile time. Nothing is downloaded until `open` is called. */
export async function prepareSource(
  references: References,
  options: SourceOptions,
  tree: Preparation,
): Promise<Source> {
  if (typeof references === 'string') {
    const only = await candidateFor(references, options.source_hash, options, tree);
    if (!only) throw noSource([references], options, tree);
    return only;
  }
  const listed = references.flatMap((item): [string, string?][] =>
    typeof item === 'string' ? [[item]] : Object.entries(item),
  );
  const candidates: Source[] = [];
  // If the list has a URL, `source_hash` applies only to its URLs.
  const hasUrl = listed.some(([name]) => isUrl(name));
  for (const [name, own] of listed) {
    const hash = own ?? (hasUrl && !isUrl(name) ? undefined : options.source_hash);
    const candidate = await candidateFor(name, hash, options, tree);
    if (candidate) candidates.push(candidate);
    if (candidate?.size !== undefined) break;
  }
  const [first] = candidates;
  if (!first)
    throw noSource(
      listed.map(([name]) => name),
      options,
      tree,
    );
  if (candidates.length === 1) return first;
  return {
    sha256: first.sha256,
    identity: first.identity,
    async open(host) {
      const misses: NotFound[] = [];
      for (const candidate of candidates) {
        try {
          return await candidate.open(host);
        } catch (error) {
          if (!(error instanceof NotFound)) throw error;
          misses.push(error);
        }
      }
      const why = misses.map(({ message }) => message).join('\n');
      throw misses.some((miss) => miss instanceof MissingOnOtherHost)
        ? new MissingOnOtherHost(why)
        : new HostError(why);
    },
  };
}

async function candidateFor(
  name: string,
  hash: string | undefined,
  options: SourceOptions,
  tree: Preparation,
): Promise<Source | undefined> {
  const { skip_verify: unverified, argument = 'source' } = options;
  const refuse = (why: string): never => {
    throw new ArgumentError(argument, why);
  };
  const expected = hash && !unverified ? expectedHashOf(hash, options.source_hash_name, tree) : undefined;
  const path = name.replace(/^file:\/\//, '');
  // The cheap pattern goes first, because a failing `safeParse` is slow.
  const onHost = /^(?:[/\\]|\w:)/.test(path) && hostPath.safeParse(path).success;

  if (!onHost && !isUrl(name) && !isHostUrl(name)) {
    if (/^(?!salt:)\w+:\/\//.test(name))
      refuse(
        'a source is a file of the tree, an http(s) URL or a path on the host. For a file of another host, write host://NAME/PATH.',
      );
    const file = tree.findFile(name);
    if (!file) return undefined;
    const content = await contentOfFile(file, options, tree);
    const open = async (): Promise<Content> => {
      await expected?.verify(file.content, file.path);
      return content;
    };
    return { size: content.size, identity: content, open };
  }

  if (options.template !== undefined)
    refuse('only a file of the state tree can be a template. Put the source there.');
  const sha256 = expected?.stated?.algorithm === 'sha256' ? expected.stated.hex : undefined;
  if (isHostUrl(name)) {
    const openThere = otherHostSource(name, argument, tree);
    const open = async (host: Host): Promise<Content> => {
      const content = await openThere(host);
      await expected?.verify(content, name);
      return content;
    };
    return { sha256, identity: sha256 ?? name, open };
  }
  if (!onHost && !URL.canParse(name)) refuse(`"${name}" is not a valid URL.`);
  if (!onHost && !expected && !unverified)
    throw new ArgumentError(
      'source_hash',
      `${shownUrl(name)} needs a "source_hash". To take whatever the server sends, set "skip_verify: true".`,
    );
  return {
    sha256,
    identity: sha256 ?? path,
    async open(host) {
      // Do not download during a prefetch: a guard or an earlier step may make the download needless.
      if (!onHost && host.lookingAhead) throw new HostError('A download waits for its step.');
      const content = await (onHost ? contentOnHost(host, path) : download(name, tree));
      if (!content) throw new NotFound(`The source ${path} does not exist on the host.`);
      await expected?.verify(content, onHost ? path : shownUrl(name));
      return content;
    },
  };
}

function noSource(
  names: readonly string[],
  { argument = 'source' }: SourceOptions,
  tree: Preparation,
): ArgumentError {
  const near = names.map((name) => tree.nearestFile(name)).findLast(Boolean);
  const advice = near
    ? `Did you mean "${near}"?`
    : 'It is looked for from the states folder; "./x" is beside this file.';
  return new ArgumentError(
    argument,
    `There is no source file ${names.map((name) => `"${name}"`).join(' or ')}. ${advice}`,
  );
}
