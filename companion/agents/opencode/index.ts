import type { Agent } from "../agent";
import { callerOf } from "../caller";
import { createAdapter } from "./adapter";
import { installer } from "./installer";

export const opencode: Agent = {
  name: "opencode",
  label: "OpenCode",
  installer,

  async observe({ sessions, config, report }) {
    const adapter = createAdapter({ sessions, listHeadless: () => config()["list.headless"] });
    return {
      forget: adapter.forget,
      hook: async (hook) => report(adapter.hook(hook, await callerOf(hook.parent))),
    };
  },
};
