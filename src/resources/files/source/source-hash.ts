import { createHash } from 'node:crypto';
import { posix } from 'node:path';
import type { Content } from '../../../platform/api/content.js';
import { HostError } from '../../../platform/api/probe.js';
import { LIMITS } from '../../../input/limits.js';
import { ArgumentError, type Preparation } from '../../api/state.js';
import { download, isUrl, shownUrl } from './download.js';

interface Digest {
  readonly algorithm: string;
  readonly hex: string;
}

interface ExpectedHash {
  /** Set if `source_hash` is a digest itself, rather than the name of a checksum file. */
  readonly stated?: Digest;
  /** Rejects with a HostError if the content does not match. `shown` names the content in the message. */
  verify(content: Content, shown: string): Promise<void>;
}

const BY_LENGTH: Readonly<Record<number, string>> = {
  32: 'md5',
  40: 'sha1',
  56: 'sha224',
  64: 'sha256',
  96: 'sha384',
  128: 'sha512',
};

function digestIn(text: string): Digest | undefined {
  const [, named, hex = ''] = /^(?:(\w+)[=:])?([\da-f]+)$/.exec(text.trim().toLowerCase()) ?? [];
  const algorithm = BY_LENGTH[hex.length];
  return algorithm && (named ?? algorithm) === algorithm ? { algorithm, hex } : undefined;
}

/**
 * Finds the digest of `fileName` in a checksum file, as `sha256sum` and similar tools print it. Falls back to
 * a line that names no file.
 */
async function digestListed(list: Content, shown: string, fileName: string): Promise<Digest> {
  const text = list.size > LIMITS.fileBytes ? '' : Buffer.from(await list.bytes()).toString();
  const rows = text.split('\n').map((line) => {
    const [, tagged, hex] = /^\w+ ?\((.*)\) ?= (\S+)/.exec(line) ?? [];
    const [, first = '', name = ''] = /^(\S*)\s*\*?(.*)/.exec(line.trim()) ?? [];
    return { digest: digestIn(hex ?? first), name: tagged ?? name };
  });
  const row =
    rows.find(({ digest, name }) => digest && (name === fileName || name.endsWith(`/${fileName}`))) ??
    rows.find(({ digest, name }) => digest && (name === '' || name === '-'));
  if (row?.digest) return row.digest;
  throw new HostError(`${shown} lists no hash for "${fileName}". Name its line with "source_hash_name".`);
}

const otherDigests = new WeakMap<Content, Map<string, Promise<string>>>();

function hexOf(content: Content, algorithm: string): Promise<string> {
  if (algorithm === 'sha256') return content.sha256();
  const compute = async (): Promise<string> => {
    const hash = createHash(algorithm);
    for await (const chunk of content.chunks()) hash.update(chunk);
    return hash.digest('hex');
  };
  const known = otherDigests.get(content) ?? new Map<string, Promise<string>>();
  const hex = known.get(algorithm) ?? compute();
  otherDigests.set(content, known.set(algorithm, hex));
  return hex;
}

/** Parses `source_hash`: a digest, or the URL or state tree path of a checksum file. */
export function expectedHashOf(given: string, listedAs: string | undefined, tree: Preparation): ExpectedHash {
  const stated = digestIn(given);
  const inTree = stated || isUrl(given) || /^\/|=/.test(given) ? undefined : tree.findFile(given);
  if (!stated && !inTree && !(isUrl(given) && URL.canParse(given))) {
    throw new ArgumentError(
      'source_hash',
      `"${given}" is not a hash. Write sha256= and 64 hex digits, or name a file or URL that lists it.`,
    );
  }
  return {
    stated,
    async verify(content, shown) {
      const fileName = listedAs ?? posix.basename(shown);
      const { algorithm, hex } =
        stated ??
        (await digestListed(
          inTree?.content ?? (await download(given, tree)),
          inTree?.path ?? shownUrl(given),
          fileName,
        ));
      const found = await hexOf(content, algorithm);
      if (found === hex) return;
      throw new HostError(
        `${shown} has the ${algorithm} hash ${found}, but "source_hash" says ${hex}. It was not used.`,
      );
    },
  };
}
