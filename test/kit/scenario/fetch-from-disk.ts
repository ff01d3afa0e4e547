/**
 * Has git read a project from its directory, for this process and its children, while pushes still go through the server.
 * A fetch over HTTP takes three times as long, so tests that are not about it use this. Returns what undoes it.
 */
export function fetchFromDisk(url: string, dir: string) {
  if (process.env.GIT_CONFIG_COUNT) throw new Error('Another world fetches from disk. Close it first.');
  const settings = {
    GIT_CONFIG_COUNT: '2',
    GIT_CONFIG_KEY_0: `url.${dir}.insteadOf`,
    GIT_CONFIG_VALUE_0: url,
    GIT_CONFIG_KEY_1: `url.${url}.pushInsteadOf`,
    GIT_CONFIG_VALUE_1: url,
  };
  Object.assign(process.env, settings);
  return () => {
    for (const name of Object.keys(settings)) delete process.env[name];
  };
}
