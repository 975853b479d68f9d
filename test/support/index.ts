export { afterThisFile } from './clean-up.js';
export { makeFolder } from './folder.js';
export { makeLocalHost } from './local-host.js';
export { runProcess, startProcess } from './process.js';
export { checkout, cliPath, inventoryFor, makeProject, type Project } from './project.js';
