// The build inlines shell files, so that a run holds all its shell text before it touches a host.
declare module '*.sh' {
  const text: string;
  export default text;
}
