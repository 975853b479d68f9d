// What an earlier tree gave each target and the seed's tree lacks, for `--prune` to remove.
import type { Place } from './part.js';

/** `earlier` has the steps of that tree, and `ids` names the steps that prune them. */
export function orphansIn({ dir }: Pick<Place, 'dir'>) {
  const [file, folder, inner, link] = ['file', 'folder', 'folder/inner', 'link'].map(
    (name) => `${dir}/${name}`,
  );
  const block = { name: `${dir}/found`, marker_start: '# begin', marker_end: '# end' };
  return {
    before: 'seq 900 >found',
    earlier: {
      [file]: { 'file.managed': { contents: 'line\n'.repeat(1500), mode: '640' } },
      [folder]: 'file.directory',
      [inner]: { 'file.managed': { contents: 'inner' } },
      [link]: { 'file.symlink': { target: 'found' } },
      [block.name]: { 'file.managed': { replace: false } },
      block: { 'file.blockreplace': { ...block, content: 'x', append_if_not_found: true } },
    },
    ids: [file, folder, inner, link, `block # begin in ${block.name}`].map((name) => `prune ${name}`),
  };
}
