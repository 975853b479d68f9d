import type { Content } from '../../../platform/api/content.js';
import { Spool } from '../../files/source/spool.js';
import { collect, type Member } from './member.js';
import { tarMembers } from './tar.js';
import { zipMembers } from './zip.js';

async function magicOf(archive: Content): Promise<string> {
  for await (const chunk of archive.chunks()) return Buffer.from(chunk.subarray(0, 16)).toString('hex');
  return '';
}

/** Reads a whole archive on the controller. Without `format`, its first bytes tell a zip from a tar. */
export async function unpack(archive: Content, format?: 'tar' | 'zip'): Promise<Member[]> {
  const [magic, spool] = [await magicOf(archive), new Spool()];
  if (magic === '') throw new Error('it is empty');
  const isZip = format ? format === 'zip' : /^504b0(?:304|506)/.test(magic);
  return collect(isZip ? zipMembers(archive, spool) : tarMembers(archive, magic, spool));
}
