import type { LabHost } from './host/start.js';

/** A package that any of the lab's managers can build. Its version has a release: `1.0-1`, `2:1.4-1`. */
export interface LabPackage {
  name: string;
  version: string;
  depends?: string;
  recommends?: string;
  provides?: string;
  /** Contents by absolute path. */
  conffiles?: Record<string, string>;
  /** Shell text. */
  postinst?: string;
}

export const rpmFile = ({ name, version }: LabPackage, folder = '/srv/rpm') =>
  `${folder}/noarch/${name}-${version.replace(/^\d+:/, '')}.noarch.rpm`;

/** Splits packages into lists that each have a name only once, keeping their order. */
export function withoutRepeats(packages: LabPackage[]) {
  const lists: LabPackage[][] = [];
  for (const each of packages) {
    const list = lists.find((others) => others.every(({ name }) => name !== each.name));
    if (list) list.push(each);
    else lists.push([each]);
  }
  return lists;
}

/** Builds packages into a repository of a `dnf` or `zypper` host, which sees them after its next refresh. */
export function addRpms(host: LabHost, packages: LabPackage[], folder = '/srv/rpm') {
  for (const list of withoutRepeats(packages)) {
    const settings = `-D '_rpmdir ${folder}' -D '_buildhost lab' -D '__os_install_post %{nil}'`;
    host.sh(`cat >/run/lab.spec && rpmbuild --quiet -bb ${settings} /run/lab.spec`, { input: specOf(list) });
  }
  host.sh(`mkdir -p ${folder} && createrepo_c --quiet --no-database ${folder}`);
}

function specOf(packages: LabPackage[]) {
  const files = packages.flatMap(({ conffiles = {} }) => Object.entries(conffiles));
  return [
    'Name: lab\nVersion: 1\nRelease: 1\nSummary: lab\nLicense: none\nBuildArch: noarch\n%description',
    ...packages.map(sectionOf),
    '%install',
    ...files.map(([path, text]) => `printf '${text}' | install -D -m 644 /dev/stdin %{buildroot}${path}`),
  ].join('\n');
}

function sectionOf({ name, version, depends, recommends, provides, conffiles = {}, postinst }: LabPackage) {
  const [, epoch, upstream, release] = /^(?:(\d+):)?(.*)-(.*)$/.exec(version) ?? [];
  const fields = {
    Summary: name,
    Epoch: epoch,
    Version: upstream,
    Release: release,
    Requires: depends,
    Recommends: recommends,
    Provides: provides,
  };
  return [
    `%package -n ${name}`,
    ...Object.entries(fields).flatMap(([field, value]) => (value ? [`${field}: ${value}`] : [])),
    `%description -n ${name}`,
    ...(postinst ? [`%post -n ${name}`, postinst] : []),
    `%files -n ${name}`,
    ...Object.keys(conffiles).map((path) => `%config(noreplace) ${path}`),
  ].join('\n');
}
