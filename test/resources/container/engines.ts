// The engines of a `containers` host.

/** Through its service, so that what a test starts is confined as the host is. `host.sh` is not. */
export const PODMAN = 'podman --remote';

/** Imports an image whose command serves its root over HTTP. `changes` are lines of a Dockerfile. */
export const importImage = (cli: string, name: string, ...changes: string[]) =>
  `${cli} import ${['CMD ["/bin/serve"]', ...changes].map((line) => `-c '${line}'`).join(' ')} /srv/image.tar ${name}`;

/** Prints what podman holds. Its files cannot show that nothing changed, since a read writes to them too. */
export const LIST = `${PODMAN} ps -a --format '{{.ID}} {{.StartedAt}} {{.ExitedAt}}'; for kind in image network volume; do ${PODMAN} $kind ls -q; done`;
