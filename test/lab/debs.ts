import type { LabHost } from './host/start.js';

type Relation = string | string[];

export interface Deb {
  name: string;
  version: string;
  depends?: Relation;
  recommends?: Relation;
  provides?: Relation;
  conflicts?: Relation;
  /** Contents by absolute path. One that starts with `#!` is executable. */
  files?: Record<string, string>;
  /** Paths in `files`, or more contents by path. */
  conffiles?: string[] | Record<string, string>;
  /** Shell text; the `#!` line is optional. */
  postinst?: string;
}

/** Builds packages into the host's local repository. apt sees them after its next update. */
export function addDebs(host: LabHost, debs: Deb[]) {
  for (const deb of debs) {
    const tree = host.sh('mktemp -d').trim();
    for (const [path, content] of Object.entries(treeOf(deb))) {
      host.write(tree + path, content);
      if (content.startsWith('#!')) host.sh('xargs -0 chmod 755', { input: tree + path });
    }
    // dpkg-deb's own file name leaves the epoch out, so 1:1.0 would replace 1.0.
    const file = `/srv/apt/${deb.name}_${deb.version.replace(':', '_')}_all.deb`;
    host.sh(`chmod 755 ${tree} && dpkg-deb -Znone --build ${tree} '${file}' && rm -r ${tree}`);
  }
  host.sh('/srv/apt/reindex');
}

function treeOf(deb: Deb) {
  const { conffiles = [], postinst } = deb;
  const conffilePaths = Array.isArray(conffiles) ? conffiles : Object.keys(conffiles);
  return {
    ...deb.files,
    ...(!Array.isArray(conffiles) && conffiles),
    '/DEBIAN/control': controlOf(deb),
    ...(conffilePaths.length > 0 && { '/DEBIAN/conffiles': `${conffilePaths.join('\n')}\n` }),
    ...(postinst && {
      '/DEBIAN/postinst': postinst.startsWith('#!') ? postinst : `#!/bin/sh\n${postinst}\n`,
    }),
  };
}

function controlOf(deb: Deb) {
  const fields = {
    Package: deb.name,
    Version: deb.version,
    Architecture: 'all',
    Maintainer: 'lab <root@localhost>',
    Depends: deb.depends,
    Recommends: deb.recommends,
    Provides: deb.provides,
    Conflicts: deb.conflicts,
    Description: 'A package for tests',
  };
  return Object.entries(fields)
    .filter(([, value]) => value?.length)
    .map(([field, value]) => `${field}: ${[value].flat().join(', ')}\n`)
    .join('');
}
