import { createHash, randomBytes } from 'node:crypto';
import { createReadStream, type BigIntStats } from 'node:fs';
import { lstat, mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { HostError } from '../../../platform/api/probe.js';
import { windowsNameFlaw } from '../../../platform/api/windows-names.js';

/** A path below the host's folder, as the names that lead to it. */
export type Names = readonly string[];

/**
 * The folder on the controller that receives one host's files. Names come from the host, so each is checked. It makes
 * no symlink and goes through none, so nothing can land outside it.
 */
export class HostFolder {
  private readonly folders = new Set<string>();

  /** `claimed` is shared by the hosts of one fetch. It has the path of each file and folder so far, by inode. */
  constructor(
    private readonly parent: string,
    private readonly host: string,
    private readonly claimed: Map<string, string>,
  ) {}

  pathOf(names: Names): string {
    const all = [this.host, ...names];
    const bad = all.find((name) => !isPlainName(name));
    if (bad === undefined) return join(this.parent, ...all);
    throw new HostError(`${JSON.stringify(bad)} cannot be the name of a file on this machine.`);
  }

  /** Creates a folder and those above it. Returns whether it was missing. */
  async makeFolder(names: Names): Promise<boolean> {
    const path = this.pathOf(names);
    if (this.folders.has(path)) return false;
    if (names.length > 0) await this.makeFolder(names.slice(0, -1));
    const found = await this.look(path);
    if (found && !found.isDirectory())
      throw new HostError(
        `${path} is ${found.isSymbolicLink() ? 'a symlink' : 'no folder'}. Remove it, or use another --to.`,
      );
    if (!found) await mkdir(path, { mode: 0o700 });
    await this.look(path);
    this.folders.add(path);
    return !found;
  }

  /** The SHA-256 of the regular file that is already there, if it has this size. */
  async hashOf(names: Names, size: number): Promise<string | undefined> {
    await this.makeFolder(names.slice(0, -1));
    const path = this.pathOf(names);
    const found = await this.look(path);
    if (!found?.isFile() || found.size !== BigInt(size)) return undefined;
    const hash = createHash('sha256');
    for await (const chunk of createReadStream(path)) hash.update(chunk as Buffer);
    return hash.digest('hex');
  }

  /** The file gets its name only once it is whole. A link of that name is replaced, not written through. */
  async write(names: Names, chunks: AsyncIterable<Uint8Array>, isProgram: boolean): Promise<void> {
    await this.makeFolder(names.slice(0, -1));
    const path = this.pathOf(names);
    const found = await this.look(path);
    if (found?.isDirectory()) throw new HostError(`${path} is a folder. Remove it, or use another --to.`);
    const partial = join(dirname(path), `.tssh-partial-${randomBytes(8).toString('hex')}`);
    try {
      await writeFile(partial, chunks, { flag: 'wx', mode: isProgram ? 0o700 : 0o600 });
      await rename(partial, path);
    } finally {
      await rm(partial, { force: true });
    }
    // The replaced file's inode is free, and may be given to another file.
    if (found) this.claimed.delete(inodeOf(found));
    await this.look(path);
  }

  /** Looks at a path without following it. Refuses one that is an earlier path under another spelling. */
  private async look(path: string): Promise<BigIntStats | undefined> {
    const found = await lstat(path, { bigint: true }).catch((error: unknown) => {
      if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
    });
    if (!found) return undefined;
    // Hard links share an inode on purpose.
    if (found.isFile() && found.nlink > 1n) return found;
    const earlier = this.claimed.get(inodeOf(found)) ?? path;
    if (earlier !== path)
      throw new HostError(
        `${earlier} and ${path} are one name on this file system. Fetch them to different folders.`,
      );
    this.claimed.set(inodeOf(found), path);
    return found;
  }
}

const inodeOf = ({ dev, ino }: BigIntStats): string => `${dev}:${ino}`;

function isPlainName(name: string): boolean {
  if (/^\.{0,2}$|[/\0]/.test(name)) return false;
  return process.platform !== 'win32' || (!name.includes('\\') && windowsNameFlaw(name) === undefined);
}
