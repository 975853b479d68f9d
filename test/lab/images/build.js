// Turns the recipes in ../layers into cached overlay layers. This runs outside the lab, where there is a network.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { mustRun } from '../../runner/child.js';

const cache = process.env.TSSH_LAB_CACHE ?? '/var/cache/tssh-lab';
const builds = new Map();
const here = (path) => fileURLToPath(new URL(path, import.meta.url));

export function hostKinds() {
  return readdirSync(here('../layers'))
    .filter((file) => file.endsWith('.js'))
    .map((file) => file.slice(0, -'.js'.length));
}

/** Those that a whole test run needs. */
export async function testedKinds() {
  const kinds = hostKinds();
  const recipes = await Promise.all(kinds.map((kind) => import(`../layers/${kind}.js`)));
  return kinds.filter((_, index) => !recipes[index].default.onRequest);
}

/** Builds what a kind of host still lacks. Gives its layers' folders, topmost first, and how it boots. */
export async function buildImage(kind) {
  if (!hostKinds().includes(kind)) {
    throw new Error(`The lab has no host kind "${kind}". It has: ${hostKinds().join(', ')}.`);
  }
  const { default: recipe } = await import(`../layers/${kind}.js`);
  const parent = recipe.parent ? await buildImage(recipe.parent) : await buildBase();
  const script = here(`../layers/scripts/${kind}.sh`);
  const layer = await buildLayer(kind, {
    builder: here('add-layer.sh'),
    settings: [parent.layers.join(':'), recipe.packages?.join(' ') ?? '', recipe.offline?.join(' ') ?? ''],
    files: [here('index-repository.sh'), ...(existsSync(script) ? [script] : [])],
  });
  const beside = recipe.powershell ? [await buildPowerShell(recipe.powershell)] : [];
  return {
    layers: recipe.root ? [join(layer, recipe.root)] : [layer, ...beside, ...parent.layers],
    boot: recipe.boot ?? parent.boot,
  };
}

function buildPowerShell(platform) {
  return buildLayer(`pwsh-${platform}`, {
    builder: here('add-powershell.sh'),
    settings: [platform],
    files: [],
  });
}

async function buildBase() {
  return { layers: [await buildLayer('base', { builder: here('bootstrap.sh'), settings: [], files: [] })] };
}

async function buildLayer(name, { builder, settings, files }) {
  const recipe = JSON.stringify([settings, [builder, ...files].map((file) => readFileSync(file, 'utf8'))]);
  const folder = join(cache, `${name}-${createHash('sha256').update(recipe).digest('hex').slice(0, 12)}`);
  if (!existsSync(folder) && !builds.has(folder)) {
    console.log(`Building the lab's ${name} layer, once, in ${folder}`);
    // Private, because the images hold set-uid programs that get no security updates.
    mkdirSync(cache, { recursive: true, mode: 0o700 });
    const build = ['sh', here('build-once.sh'), folder, builder, ...settings, ...files];
    builds.set(folder, mustRun('flock', ['--no-fork', `${folder}.lock`, ...build]));
  }
  await builds.get(folder);
  return join(folder, 'root');
}
