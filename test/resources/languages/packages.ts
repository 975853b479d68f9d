// Gives a `databases` host npm, and small packages for pip, npm and gem.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** Debian's npm would add hundreds of packages to the layer, so the host gets the machine's own. */
function addNpm(host) {
  host.write('/usr/local/bin/node', readFileSync(process.execPath));
  host.sh(
    `cd /usr/local; chmod 755 bin/node; tar -xC lib --no-same-owner; ln -s ../lib/node_modules/npm/bin/npm-cli.js bin/npm`,
    {
      input: execFileSync('tar', ['-chC', join(dirname(process.execPath), '../lib'), 'node_modules/npm'], {
        maxBuffer: 2 ** 30,
      }),
    },
  );
}

const BUILD_GEMS = `require 'rubygems/package'
ARGV.each do |word|
  name, version, needs = word.split(/[-:]/)
  Gem::Package.build(Gem::Specification.new(name, version) { |spec| spec.summary = name; spec.add_dependency(needs) if needs }, true)
end`;

/** Each is NAME-VERSION, and a gem may add :DEPENDENCY. The files are in /srv/wheels, /srv/npm and /srv/gems/gems. */
export function addLanguagePackages(host, { wheels, npm, gems }: Record<string, string>) {
  addNpm(host);
  host.sh(`mkdir /srv/wheels && cd /srv/wheels && python3 - ${wheels}`, {
    input: readFileSync(new URL('../pip/wheels.py', import.meta.url)),
  });
  host.sh(`mkdir -p /srv/npm/package && cd /srv/npm
    for each in ${npm}; do
      echo "{\\"name\\": \\"\${each%-*}\\", \\"version\\": \\"\${each##*-}\\"}" >package/package.json; tar -czf "$each.tgz" package
    done`);
  host.sh(
    `mkdir -p /srv/gems/gems && cd /srv/gems/gems && ruby - ${gems} && echo ':sources: []' >/etc/gemrc`,
    { input: BUILD_GEMS },
  );
}
