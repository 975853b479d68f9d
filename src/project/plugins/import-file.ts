/** The build replaces this file, because a script that is loaded from V8's code cache cannot call `import()`. */
export const importFile = (url: string): Promise<unknown> => import(url);
