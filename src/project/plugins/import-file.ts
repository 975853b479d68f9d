/** Alone in its file because the build replaces it: code that V8 has cached cannot import by itself. */
export const importFile = (url: string): Promise<unknown> => import(url);
