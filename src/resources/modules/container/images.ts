import { z } from 'zod';
import { imageId, lister, orElse, text, texts, type Listing } from './engine.js';

const CONFIG = z.object({ Entrypoint: texts, Cmd: texts, User: text, WorkingDir: text });
const IMAGE = z.object({
  Id: imageId,
  RepoTags: texts,
  RepoDigests: texts,
  Config: orElse(CONFIG, CONFIG.parse({})),
});
export type Image = z.output<typeof IMAGE>;

export const listImages = lister('image', IMAGE);

/** One spelling for a reference: with a tag or else a digest, and without the prefixes that Docker leaves out. */
export function shortReference(reference: string): string {
  const short = reference.replace(/^(?:index\.)?docker\.io\//, '').replace(/^library\/(?=[^/]+$)/, '');
  if (short.includes('@')) return short.replace(/:[^/:@]+@/, '@');
  return /:[^/]+$/.test(short) ? short : `${short}:latest`;
}

/** The image that the engine would use for a name, a digest or an id. */
export function findImage({ engine, items }: Listing<Image>, reference: string): Image | undefined {
  const wanted = shortReference(reference);
  const named = (matches: (name: string) => boolean): Image | undefined =>
    items.find(({ RepoTags, RepoDigests }) =>
      [...RepoTags, ...RepoDigests].map(shortReference).some(matches),
    );
  // podman stores what it builds under localhost/, and takes a name without a registry for one from any registry.
  const isOpen = engine === 'podman' && !/^(?:localhost|[^/]*[.:][^/]*)\//.test(reference);
  const id = /^(?:sha256:)?([\da-f]{12,64})$/.exec(reference)?.[1];
  return (
    (isOpen ? named((name) => name === `localhost/${wanted}`) : undefined) ??
    named((name) => name === wanted) ??
    (isOpen ? named((name) => name.endsWith(`/${wanted}`)) : undefined) ??
    items.find(({ Id }) => id !== undefined && Id.startsWith(id))
  );
}

export const shortId = (id: string): string => id.slice(0, 12);
