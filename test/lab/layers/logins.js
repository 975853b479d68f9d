// Other login shells, doas, and sudo in German.
export default {
  parent: 'debian',
  packages: ['tcsh', 'fish', 'opendoas', 'locales'],
};
