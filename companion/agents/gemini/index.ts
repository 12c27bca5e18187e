import { BRISK_MS, pace, SLOW_MS } from "../../system/pace";
import { createScreenReader } from "../../terminals/screens";
import type { Agent } from "../agent";
import { callerOf } from "../caller";
import { createAdapter } from "./adapter";
import { installer } from "./installer";

export const gemini: Agent = {
  name: "gemini",
  label: "Gemini CLI",
  installer,

  async observe({ sessions, config, report, signal }) {
    const adapter = createAdapter({ sessions, listHeadless: () => config()["list.headless"] });
    const readScreens = createScreenReader();
    const own = () => sessions.all().filter(({ facts }) => facts.agent === "gemini" && facts.process);

    const titles = pace(async (changedAfter) => {
      const screens = await readScreens(own().flatMap(({ facts }) => facts.terminal ?? []));
      for (const session of own()) {
        report(adapter.title(session, screens.get(session.facts.process?.pid ?? 0)?.title, changedAfter));
      }
      if (own().some(({ witness }) => witness && witness.state !== "idle")) return BRISK_MS;
      return own().some(({ witness, facts }) => witness || facts.terminal?.env.TMUX) ? SLOW_MS : Infinity;
    }, signal);

    await titles.now();
    return {
      forget: adapter.forget,
      async hook(hook) {
        report(adapter.hook(hook, await callerOf(hook.parent)));
        titles.hurry();
      },
    };
  },
};
