// Wine, for the Windows host that is built on it.
export default { parent: 'debian', packages: ['wine', 'wine64'], onRequest: true };
