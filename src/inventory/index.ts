export { describeHost, type HostDescription, type SettingSource } from './describe.js';
export { routeOf, type Inventory, type InventoryHost } from './host.js';
export { loadInventory, type InventoryOptions } from './load.js';
export { namesMatching, selectHosts, shellExpansionHint } from './select.js';
export { checkTarget, matchesTarget, usesFacts } from './target.js';
export { parseVarFlags } from './var-flags.js';
