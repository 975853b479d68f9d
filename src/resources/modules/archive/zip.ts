import { on } from 'node:events';
import { isUtf8 } from 'node:buffer';
import type { Readable } from 'node:stream';
import { promisify } from 'node:util';
import { crc32 } from 'node:zlib';
import yauzl, { type Entry, type Options, type ZipFile } from 'yauzl';
import type { Content } from '../../../platform/api/content.js';
import { Spool } from '../../files/source/spool.js';
import type { Member } from './member.js';

const MADE_ON_UNIX = 3;
const [TYPE_BITS, SYMLINK] = [0o170000, 0o120000];
const LONGEST_TARGET = 4096;

/** Passes a member's content on, and throws at its end if the CRC-32 is wrong. yauzl does not check that. */
async function* checked(chunks: Readable, entry: Entry, name: string): AsyncGenerator<Uint8Array> {
  let found = 0;
  for await (const chunk of chunks as AsyncIterable<Buffer>) {
    found = crc32(chunk, found);
    yield chunk;
  }
  if (found !== entry.crc32) throw new Error(`"${name}" is damaged`);
}

/** Decodes a member's name. Many tools write UTF-8 without setting the flag for it, or use backslashes. */
function nameOf(entry: Entry): string {
  const { fileNameRaw: raw, generalPurposeBitFlag: flags, extraFields } = entry;
  return isUtf8(raw)
    ? raw.toString().replaceAll('\\', '/')
    : yauzl.getFileNameLowLevel(flags, raw, extraFields, false);
}

export async function* zipMembers(archive: Content, spool: Spool): AsyncGenerator<Member> {
  // A zip's index is at its end, so yauzl needs a seekable file that holds nothing else.
  const copy = new Spool();
  await copy.add(archive.chunks());
  const open = promisify<number, Options, ZipFile>(yauzl.fromFd);
  const zip = await open(copy.descriptor, { lazyEntries: true, autoClose: false, decodeStrings: false });
  const read = promisify<Entry, Readable>(zip.openReadStream.bind(zip));
  const entries = on(zip, 'entry');

  for (let index = 0; index < zip.entryCount; index++) {
    zip.readEntry();
    const [entry] = (await entries.next()).value as [Entry];
    const name = nameOf(entry);
    const bits = entry.versionMadeBy >> 8 === MADE_ON_UNIX ? entry.externalFileAttributes >>> 16 : 0;
    const mode = bits & 0o777 || undefined;
    if (name.endsWith('/')) {
      yield { type: 'directory', name, mode };
      continue;
    }
    if (entry.isEncrypted()) throw new Error('it is encrypted');
    const content = await spool.add(checked(await read(entry), entry, name));
    if ((bits & TYPE_BITS) !== SYMLINK || content.size > LONGEST_TARGET)
      yield { type: 'file', name, mode, content };
    else yield { type: 'symlink', name, target: Buffer.from(await content.bytes()).toString() };
  }
  copy.close();
}
