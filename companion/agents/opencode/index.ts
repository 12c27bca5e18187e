import { legacy } from "../legacy";
import type { Hook } from "../legacy";
import { callerOf, type Caller } from "../kit/caller";
import { createAdapter } from "./adapter";
import { createOutcomes, holdFor, narrowed } from "./answers";
import { launchRule, readInvocation } from "./command-line";
import { createControl } from "./control";
import { install } from "./install";
import { createPlacement } from "./placement";
import { createViewers } from "./viewers";

export const opencode = legacy({
  name: "opencode",
  label: "OpenCode",
  program: "opencode",
  testedVersions: [
    { from: "1.19.5", to: "1.19.5" },
    { from: "2.2.5", to: "2.2.5" },
  ],
  install,
  launchRule,
  silencers: ["--pure", "OPENCODE_PURE"],
  promptArgs: (prompt) => [`--prompt=${prompt}`],

  async observe(context) {
    const { sessions, report, listHeadless } = context;
    const viewers = createViewers();
    const adapter = createAdapter(context, viewers);
    const placement = createPlacement(context, viewers);
    const outcomes = createOutcomes();

    async function hearServer(hook: Hook, caller?: Caller) {
      const evidence = adapter.hook(hook, caller);
      const [first] = evidence;
      if (first?.type !== "seen") return void report(evidence);
      const { isShared } = readInvocation(caller?.args ?? []);
      const isHeadless = isShared && !sessions.get(first.session) && (await placement.isHeadless(first.facts));
      if (isHeadless && !listHeadless()) return;
      report(evidence);
      placement.follow({ id: first.session, isShared });
    }

    return {
      ...createControl(context.orders, adapter.listenerOf, viewers),
      forget: (session) => (adapter.forget(session), placement.forget(session)),
      inspect: async (session, request) => ({ offer: narrowed(session, request) }),
      async hook(hook) {
        // The plugin sends each request a second time, as this event, to wait for the answer.
        if (hook.event === "PermissionRequest") return holdFor(hook.payload, sessions, outcomes.confirm);
        if (hook.event === "answer.outcome") return outcomes.hear(hook.payload);
        const caller = await callerOf(hook.parent);
        if (hook.event !== "terminal.shows") return hearServer(hook, caller);
        if (caller) viewers.hear(hook, caller);
        return placement.follow();
      },
    };
  },
});
