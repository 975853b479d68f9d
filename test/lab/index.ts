export { addDebs, type Deb } from './debs.js';
export { type LabHost, startHost } from './host/start.js';
export { type Relay, startRelay } from './relay.js';
