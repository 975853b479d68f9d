import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { pipeline, Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { createGunzip } from 'node:zlib';
import { extract } from 'tar-stream';
import type { Content } from '../../../platform/api/content.js';
import type { Spool } from '../../files/source/spool.js';
import type { Member } from './member.js';

/** The decompression programs, each with its format's magic number in hex. Node has only gzip built in. */
const PROGRAMS = [
  ['xz', /^fd377a585a00/],
  ['bzip2', /^425a683\d(?:314159|177245)/],
  ['zstd', /^28b52ffd/],
] as const;

/** Pipes `input` through a decompression program on the controller. */
async function* filtered(program: string, input: Readable): AsyncGenerator<Uint8Array> {
  const child = spawn(program, ['-dc']);
  await once(child, 'spawn').catch(() => {
    throw new Error(`that takes the program "${program}" on this machine. Install it`);
  });
  const [closed, complaint] = [once(child, 'close'), text(child.stderr)];
  pipeline(input, child.stdin, () => undefined);
  try {
    yield* child.stdout;
    await closed;
    if (child.exitCode !== 0) throw new Error((await complaint).trim() || `${program} failed`);
  } finally {
    child.kill();
  }
}

function decompressed(archive: Content, magic: string): Readable {
  const input = Readable.from(archive.chunks());
  if (magic.startsWith('1f8b')) return pipeline(input, createGunzip(), () => undefined);
  const program = PROGRAMS.find(([, start]) => start.test(magic))?.[0];
  return program ? Readable.from(filtered(program, input)) : input;
}

/** Reads the members of a tar into `spool`. `magic` is the archive's first bytes, in hex. */
export async function* tarMembers(archive: Content, magic: string, spool: Spool): AsyncGenerator<Member> {
  const [input, entries] = [decompressed(archive, magic), extract()];
  input.on('error', (error) => entries.destroy(error)).pipe(entries as unknown as NodeJS.WritableStream);
  try {
    for await (const entry of entries) {
      const { name, mode, type, linkname: target } = entry.header;
      const isSparse = Object.keys(entry.header.pax ?? {}).some((key) => key.startsWith('GNU.sparse'));
      if ((type === 'file' || type === 'contiguous-file') && !isSparse) {
        const content = await spool.add(entry as AsyncIterable<Uint8Array>);
        yield name.endsWith('/') ? { type: 'directory', name, mode } : { type: 'file', name, mode, content };
        continue;
      }
      entry.resume();
      if (type === 'directory') yield { type, name, mode };
      else if (type === 'symlink' || type === 'link')
        yield { type: type === 'link' ? 'hardlink' : type, name, target };
      else throw new Error(`"${name}" is a device, a pipe or a sparse file`);
    }
  } finally {
    input.destroy();
  }
}
