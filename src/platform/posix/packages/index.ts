import type { Facts } from '../../api/facts.js';
import type { PackageManager } from '../../api/packages.js';
import type { Ask } from '../../api/probe.js';
import { packagesOf } from '../systems.js';
import { apk } from './apk.js';
import { apt } from './apt.js';
import { dnf } from './dnf.js';
import { pacman } from './pacman.js';
import { zypper } from './zypper.js';

export function packageManager(ask: Ask, facts: Facts): PackageManager {
  const { name } = packagesOf(facts);
  if (name !== 'dnf' && name !== 'yum') return { apk, apt, pacman, zypper }[name](ask, facts);
  const { osmajorrelease: major } = facts;
  return dnf(typeof major === 'number' && major < 8 ? 'yum' : 'dnf', ask, facts);
}
