import type { LabHost } from './host/start.js';
import { withoutRepeats, type LabPackage } from './rpms.js';

export const pacmanFile = ({ name, version }: LabPackage, folder = '/srv/pacman') =>
  `${folder}/${name}-${version}-any.pkg.tar.gz`;

/**
 * Builds packages for a `pacman` host, which sees them after its next refresh. A repository has one version of a
 * name, so the last one given goes into `lab`, and those before it into `lab1` and `lab2`, which come after it.
 */
export function addPacmanPackages(
  host: LabHost,
  packages: LabPackage[],
  folder = '/srv/pacman',
  repository = 'lab',
) {
  const indexing = withoutRepeats(packages.toReversed()).map((list, index) => {
    const files = list.map((each) => pacmanFile(each, folder));
    return `repo-add -q ${folder}/${repository}${index || ''}.db.tar.gz ${files.join(' ')}`;
  });
  const building = packages.map((each) => buildScript(each, pacmanFile(each, folder)));
  host.sh('sh -e', { input: [`mkdir -p ${folder}`, ...building, ...indexing].join('\n') });
}

function buildScript(
  { name, version, depends, provides, conffiles = {}, postinst }: LabPackage,
  file: string,
) {
  const fields = [
    ...Object.entries({ pkgname: name, pkgver: version, arch: 'any', size: '1', depend: depends, provides }),
    ...Object.keys(conffiles).map((path) => ['backup', path.slice(1)]),
  ];
  const tree = {
    '/.PKGINFO': fields.flatMap(([field, value]) => (value ? [`${field} = ${value}\n`] : [])).join(''),
    ...(postinst && { '/.INSTALL': `post_install() { ${postinst}; }\n` }),
    ...conffiles,
  };
  return [
    'cd "$(mktemp -d)"',
    ...Object.entries(tree).map(([path, text]) => `printf '${text}' | install -D -m 644 /dev/stdin .${path}`),
    `bsdtar -czf ${file} $(ls -A)`,
  ].join('\n');
}
