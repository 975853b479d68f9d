import { expect, test } from 'vitest';
import { compile, openProject } from '../../../src/index.js';
import { findImage } from '../../../src/resources/modules/container/images.js';
import { makeFolder } from '../../support/index.js';

const MISTAKES = [
  ['docker_container.running: { image: -v }', 'must be the name of an image'],
  ["docker_container.running: { image: a, port_bindings: '80-82:80' }", 'must be like 8080:80'],
  ['docker_container.running: { image: a, port_bindings: 70000 }', 'must be like 8080:80'],
  ["docker_container.running: { image: a, binds: './data:/data' }", 'an absolute path'],
  ['docker_container.running: { image: a, environment: [A] }', 'is not NAME=VALUE'],
  ['docker_container.running: { image: a, env: { a.b: "1\\n2" } }', 'a.b has several lines'],
  ['docker_container.running: { image: a, env: A=1, environment: B=1 }', 'not both'],
  ['docker_container.running: { image: a, command: "echo \'a" }', 'quote that is not closed'],
  ['docker_container.running: { image: a, network_mode: host, publish: 80 }', 'no port is published'],
  ['docker_container.running: { image: a, network_mode: none, networks: [b] }', 'not both'],
  ['docker_container.stopped: { name: --all }', 'must begin with a letter or digit'],
  ["docker_image.present: { name: 'a:1', tag: 2 }", 'has a tag or digest already'],
  ['docker_network.present: { gateway: 10.0.0.1 }', 'needs "subnet"'],
];

const dir = makeFolder({
  'inventory/hosts.yaml': 'hosts: { web1: {} }',
  'facts.json': '{ "kernel": "Linux", "os": "Debian" }',
  ...Object.fromEntries(MISTAKES.map(([step], n) => [`states/s${n}.yaml`, `web:\n  ${step}\n`])),
});
const project = await openProject({ dir });

test.each(MISTAKES.map((mistake, n) => [...mistake, n]))('%s is refused', async (_, message, n) => {
  const options = { targets: ['web1'], states: [`s${n}`], factsFile: `${dir}/facts.json` };
  const error = await compile(project, options).then(
    ({ hosts }) => hosts.web1.error,
    (thrown) => thrown,
  );
  expect(error?.message).toContain(message);
});

test.each([
  ['docker', 'docker.io/library/nginx', 'nginx:latest', true],
  ['docker', 'nginx:1', 'localhost/nginx:1', false],
  ['docker', 'nginx:1@sha256:ab', 'nginx@sha256:ab', true],
  ['docker', 'hub:5000/nginx', 'hub:5000/nginx:latest', true],
  ['podman', 'nginx', 'docker.io/library/nginx:latest', true],
  ['podman', 'team/app:1', 'quay.io/team/app:1', true],
  ['podman', 'docker.io/nginx', 'localhost/nginx:latest', false],
  ['podman', 'app', 'localhost/webapp:latest', false],
])('on %s, whether %s names %s is %s', (engine, reference, name, names) => {
  const items = [{ Id: 'f'.repeat(64), RepoTags: [name], RepoDigests: [] }];
  expect(findImage({ engine, items }, reference) !== undefined).toBe(names);
});
