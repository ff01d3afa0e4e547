declare module 'undici/index-fetch.js' {
  const undici: Pick<typeof import('undici'), 'fetch' | 'EnvHttpProxyAgent'>;
  export default undici;
}
