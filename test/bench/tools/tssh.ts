import { stringify } from 'yaml';
import { makeFolder, type Files } from '../../support/folder.js';
import { cliPath } from '../../support/project.js';
import { BASE, siteText, VARS, type Workload } from '../w50.js';

/** Inventory settings, by name. */
export type Logins = Record<
  string,
  { host: string; port: number; user: string; identity_file: string; known_hosts: string }
>;

const HANDLEBARS = {
  suffix: 'yaml',
  root: `${BASE}/{{host.name}}`,
  source: (name: string) => ({ source: name }),
  site: { source: 'site.conf.hbs' },
  files: {
    'states/top.yaml': "'*': [w50]\n",
    'states/site.conf.hbs': siteText(
      '{{host.name}}',
      '{{number}}',
      '{{vars.port}}',
      '{{#each vars.upstreams}}\nupstream {{this}};\n{{/each}}\n',
    ),
  },
};

const JINJA = {
  suffix: 'sls',
  root: `${BASE}/{{ grains.id }}`,
  source: (name: string) => ({ source: `salt://${name}` }),
  site: { source: 'salt://site.conf.jinja', template: 'jinja' },
  files: {
    'states/top.sls': "base:\n  '*': [w50]\n",
    'states/site.conf.jinja': siteText(
      '{{ grains.id }}',
      '{{ number }}',
      '{{ pillar.port }}',
      '{% for upstream in pillar.upstreams -%}\nupstream {{ upstream }};\n{% endfor %}',
    ),
  },
};

/** The workload as a state tree, with every step written out. */
export function stateFiles(work: Workload, jinja = false): Files {
  const { suffix, root, source, site, files } = jinja ? JINJA : HANDLEBARS;
  const step = (id: string, name: string, args: object) => [
    id,
    { [name]: Object.entries(args).map(([key, value]) => ({ [key]: value })) },
  ];
  const steps = [
    ...work.directories.map((path) => step(root + path, 'file.directory', { mode: '755' })),
    ...work.templates.map(({ path, number }) =>
      step(root + path, 'file.managed', { ...site, mode: '644', context: { number } }),
    ),
    ...work.statics.map((file) =>
      step(root + file.path, 'file.managed', { ...source(file.source), mode: '644' }),
    ),
    ...work.lines.map((text) => step(text, 'file.append', { name: root + work.linesFile, text })),
    ...work.links.map(({ path, target }) => step(root + path, 'file.symlink', { target: root + target })),
    ...work.users.map((user) => step(user, 'user.present', { shell: '/bin/sh' })),
    ...work.packages.map((name) => step(name, 'pkg.installed', {})),
    step(`echo ran >>${root}${work.creates}`, 'cmd.run', { creates: root + work.creates }),
    step(`echo ran >>${root}${work.unless}`, 'cmd.run', { unless: `test -e ${root}${work.unless}` }),
  ];
  return {
    ...files,
    ...Object.fromEntries(work.statics.map(({ source, text }) => [`states/${source}`, text])),
    [`states/w50.${suffix}`]: stringify(Object.fromEntries(steps), { lineWidth: 0 }),
  };
}

/** Gives the command for any arguments, in a new folder with these hosts and files. */
export function tsshOn(hosts: object, files: Files) {
  const inventory = stringify({ defaults: { vars: VARS }, hosts }, { aliasDuplicateObjects: false });
  const cwd = makeFolder({ ...files, 'inventory/hosts.yaml': inventory });
  return (...args: string[]) => ({ argv: [process.execPath, cliPath, ...args], cwd });
}
