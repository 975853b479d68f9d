/** The text of a new plugin. It works as it is, and changes nothing until a template uses it. */
export const pluginSkeleton = (
  name: string,
): string => `// Takes the place of a Salt tree's Python modules. Keep the parts that you need.
//
// Each function is given the host as \`minion\`, may be async, and returns text, a number, a boolean, null, a list or a map.
//   minion.id                        the host's name
//   minion.kwargs                    the keyword arguments of the call
//   minion.salt(name, args, kwargs)  Python's __salt__, as in: await minion.salt('grains.get', ['os'])
//   minion.offline                   true for "tssh validate" and with --facts: connect to nothing, and run nothing
export const salt = {
  // For _modules/${name}.py. Try it: tssh render HOST --template jinja "{{ salt['${name}.greet']('Hello') }}"
  functions: {
    async '${name}.greet'(minion, word = minion.kwargs.word ?? 'Hi') {
      const place = await minion.salt('pillar.get', ['${name}:place', minion.id]);
      return \`\${word} from \${place}\`;
    },
  },

  // For _grains/${name}.py: one function for each grain.
  grains: {
    ${name}_role: (minion) => minion.id.replace(/\\d*(\\..*)?$/, ''),
  },

  // For _pillar/${name}.py. \`settings\` is what "ext_pillar" has under "${name}". The result is merged into the pillar.
  // pillar(minion, settings) {
  //   return { ${name}: { place: minion.id } };
  // },
};

// For _states/${name}.py, export a state function: see "Write a plugin" in the manual.
`;
