/** Set for the programs that Raycast starts, to Raycast's version. The companion inherits it. */
export const STARTED_BY = "BECKON_STARTED_BY_RAYCAST";

const PASSED_ON = ["HOME", "TMPDIR", "PATH", "BECKON_HOME", "SSH_AUTH_SOCK"];

/**
 * The environment for a program that may start an application. `open` and `osascript` hand their variables on, so
 * Raycast's locale, time zone and NODE_ENV would reach every shell of a terminal until that terminal quits.
 */
export const plainEnvironment = (): NodeJS.ProcessEnv =>
  Object.fromEntries(Object.entries(process.env).filter(([name]) => PASSED_ON.includes(name)));
