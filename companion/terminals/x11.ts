import { excerpt } from "../../shared/text";
import { findProgram, run } from "../system/run";
import { unreached, type Host } from "./host";

/** Any terminal on X11: the window of the nearest ancestor that has one. */
export const x11: Host = {
  async focus({ lineage, env: { DISPLAY, XAUTHORITY, WINDOWID, PATH = "" } }) {
    if (!DISPLAY) return undefined;
    if (!findProgram("xdotool", PATH)) return unreached("raising a window needs xdotool");
    const xdotool = (...args: string[]) =>
      run("xdotool", args, { env: { DISPLAY, PATH, ...(XAUTHORITY && { XAUTHORITY }) } });
    const search = async (...args: string[]) => {
      const found = await xdotool("search", ...args);
      return found.ok ? found.stdout.split("\n").filter(Boolean) : [];
    };

    for (const { pid, command } of lineage) {
      const owned = await search("--pid", `${pid}`);
      if (!owned.length) continue;
      const name = excerpt(command);
      const candidates = WINDOWID && owned.includes(WINDOWID) ? [WINDOWID] : owned;
      const [window, another] = candidates.length > 1 ? await search("--onlyvisible", "--pid", `${pid}`) : candidates;
      if (!window || another) return unreached(`Beckon cannot tell which window of ${name} it is in`);
      const raised = await xdotool("windowactivate", "--sync", window);
      return raised.ok ? { reached: "window", confirmed: true, reason: name } : unreached(raised.error);
    }
    return undefined;
  },
};
