import type { Host } from "../host";

/** The port at the far end of the SSH connection that a process was started in. */
export const sshPortOf = (env: Record<string, string>): number | undefined =>
  Number(env.SSH_CONNECTION?.split(" ")[1]) || undefined;

/** For a jump that another machine asks for. The tab is on that machine, which raises it by this port. */
export const ssh: Host = {
  async find({ env, overSsh }) {
    const sshPort = sshPortOf(env);
    if (!overSsh || !sshPort) return undefined;
    if (!overSsh.length) return { obstacle: "it is in an SSH connection that no terminal of yours holds" };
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
