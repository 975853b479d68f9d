export { addDebs, type Deb } from './debs.js';
export { type LabHost, startHost } from './host/start.js';
export { type Relay, startRelay } from './relay.js';
export { addPacmanPackages, pacmanFile } from './pacman-packages.js';
export { addRpms, type LabPackage, rpmFile } from './rpms.js';
