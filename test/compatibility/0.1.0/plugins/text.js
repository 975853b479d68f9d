export default () => ({
  helpers: {
    slug: (text) => String(text).toLowerCase().replace(/\W+/g, '-'),
  },
});
