import type { Host } from "../host";

/** For a connection whose port was changed on the way, or that has none of its own. */
export const ANY_PORT = 0;

/** The port at the far end of the SSH connection that a process was started in. */
export const sshPortOf = (env: Record<string, string | undefined>): number | undefined =>
  Number(env.SSH_CONNECTION?.split(" ")[1]) || undefined;

/** For a jump that another machine asks for. The tab is on that machine, which raises it by this port. */
export const ssh: Host = {
  async find({ env, overSsh }) {
    const sshPort = sshPortOf(env);
    if (!overSsh || !sshPort) return undefined;
    if (!overSsh.includes(sshPort) && !overSsh.includes(ANY_PORT))
      return { obstacle: "it is in an SSH connection that no terminal of yours holds" };
    return {
      reach: "tab",
      name: "an SSH connection",
      raises: true,
      sshPort,
      focus: async () => ({ ok: true, confirmed: true }),
      isInFront: async () => overSsh.includes(sshPort),
    };
  },
};
