import type { Thing } from '../../api/things.js';

/** The service that a step names, for `owns`. No step makes a service, so none wants it `present`. */
export const serviceThings = (name: string, wants: Thing['wants']): Thing[] => [
  { kind: 'service', key: name.replace(/\.service$/, ''), wants },
];

/** A mask that lasts until the next boot is separate from a lasting one. */
export const maskWants = (runtime: boolean, masked: boolean): Thing['wants'] => ({
  [runtime ? 'masked until reboot' : 'masked']: masked,
});
