import { excerpt } from "../../shared/text";
import type { Alerter } from "../alerts/alerter";
import type { MenuBar } from "../alerts/menu-bar";
import type { Phone } from "../alerts/phone/phone";
import type { RowList } from "../feed/feed";
import type { Handlers } from "./handlers";
import { findRow } from "./lookup";

type AlertMethod = "pause" | "silence" | "select" | "answerFailed" | "testAlert" | "claimPush" | "wakeMenuBar";

/** The methods that steer banners, pushes and the menu bar. */
export const alertMethods = (
  own: RowList,
  alerter: Alerter,
  phone: Phone,
  menuBar: MenuBar,
): Handlers<AlertMethod> => ({
  pause({ seconds }) {
    alerter.pause(seconds);
    return { pausedUntil: alerter.pausedUntil() };
  },
  silence({ project, silenced }) {
    alerter.silence(project, silenced);
    return {};
  },
  select({ session }) {
    alerter.select(session);
    return {};
  },
  async answerFailed({ reason }) {
    await alerter.announce("Not answered", excerpt(reason, 300));
    return {};
  },
  async testAlert({ session }) {
    if (session) alerter.forceBanner(findRow(own, session));
    else await alerter.announce("Beckon", "This is a test alert. Notifications work.");
    return {};
  },
  claimPush: ({ session, by }) => ({ granted: phone.grant(findRow(own, session), by) }),
  wakeMenuBar: async () => ({ sent: await menuBar.wake() }),
});
