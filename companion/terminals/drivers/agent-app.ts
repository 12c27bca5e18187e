import { run } from "../../system/run";
import { attempt, type Driver } from "../driver";
import { findApp } from "./mac-app";

/** A conversation in an agent's own desktop app, which does not say whether it has followed a link. */
export const agentApp: Driver = {
  layer: "terminal",
  platform: "darwin",
  async find(place) {
    const { id = "", app: expected } = place.conversation ?? {};
    // An agent in a terminal may have the app's variables, but the app does not hold its conversation.
    const app = expected && place.owner && !place.tty ? await findApp(place) : undefined;
    if (!app || !expected?.bundle.test(app.name)) return undefined;
    const link = expected.linkTo(id, (await place.env()) ?? {});
    if (!link) return { obstacle: `${app.name} does not name its conversation` };
    return {
      reach: "tab",
      name: `its conversation in ${app.name} (unconfirmed)`,
      raises: true,
      focus: async () => attempt(await run("open", [...app.args, link]), false),
    };
  },
};
