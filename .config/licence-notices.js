import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** Returns the licence texts of all the packages that the bundled files come from. */
export function licenceNotices(bundledFiles) {
  const folders = bundledFiles.flatMap((file) => file.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []);
  return [...new Set(folders)]
    .sort()
    .map(noticeOf)
    .join(`\n${'-'.repeat(80)}\n\n`);
}

function noticeOf(folder) {
  const { name, version, license, author } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|copying|notice)/i.test(file))
    .map((file) => readFileSync(join(folder, file), 'utf8').trim());
  const credit = `By ${author?.name ?? author ?? 'its authors'}. The package has no licence file.`;
  return `${name} ${version} (${license})\n\n${texts.join('\n\n') || credit}\n`;
}
