import { basename } from "node:path";
import { run } from "../system/run";
import { unreached, type Host, type Place } from "./host";

/** Any application on macOS. `open` needs no Automation permission. */
export const macApp: Host = {
  async focus(place) {
    const app = await findApp(place);
    if (!app) return undefined;
    const opened = await run("open", app.args);
    return opened.ok ? { reached: "app", confirmed: true, reason: app.name } : unreached(opened.error);
  },
};

async function findApp({ lineage, env }: Place): Promise<{ name: string; args: string[] } | undefined> {
  // The farthest ancestor: nearer ones can be helpers, or an interpreter that lives in a bundle of its own.
  const bundle = lineage.map(({ command }) => /^(\/.*?\.app)\/Contents\//.exec(command)?.[1]).findLast(Boolean);
  if (bundle) return { name: basename(bundle, ".app"), args: ["-a", bundle] };

  // iTerm2's shells can descend from a server that outlives it.
  const id = env.__CFBundleIdentifier;
  if (!id || !/^\w[\w.-]*$/.test(id)) return undefined;
  const running = await run("lsappinfo", ["find", `bundleid=${id}`]);
  return running.ok && running.stdout.trim() ? { name: id, args: ["-b", id] } : undefined;
}
