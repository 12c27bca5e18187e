import type { Paths } from "../../shared/paths";
import { shellCommand } from "../../shared/text";
import { createPhone } from "../phone/phone";
import type { Board } from "../server/board";
import type { Handlers } from "../server/clients";
import type { Config } from "../system/keys";
import type { Problems } from "../system/problems";
import { beckonCommand } from "../system/release";
import type { State } from "../tracking/state-file";
import { createAlerter } from "./alerter";
import { createMenuBar } from "./menu-bar";
import type { Listed } from "./policy";

interface Options {
  paths: Paths;
  id: string;
  state: State;
  board: Board;
  handlers(): Handlers;
  /** Whether a session that is not listed may yet be. */
  mayReturn(session: string): boolean;
  config(): Config;
  problems: Problems;
  save(): void;
  signal: AbortSignal;
}

/** Everything that tells the user unasked: banners, the phone and the menu bar. */
export function createOutlets({ paths, state, ...parts }: Options) {
  const { board, handlers, mayReturn, config, signal } = parts;
  const alerter = createAlerter({
    ...parts,
    stored: state,
    // It may have ended meanwhile.
    onSeen: (session) =>
      void Promise.resolve({ session, inView: true })
        .then(handlers().markSeen)
        .catch(() => {}),
    clickCommand: (session) => shellCommand(...beckonCommand(paths), "focus", "--from-banner", session),
  });
  const phone = createPhone({ ...parts, stored: state.pushes, pausedUntil: alerter.pausedUntil });
  const menuBar = createMenuBar({
    stored: state.menuBar,
    rows: board.rows,
    enabled: () => config()["menuBar.wake"],
    signal,
  });

  return {
    alerter,
    phone,
    menuBar,
    memory: () => ({ ...alerter.memory(), pushes: phone.memory(), menuBar: menuBar.registration() }),
    /** A one-off alert about a session. */
    warn(session: string, title: string, message: string) {
      if (board.get(session)?.row?.muted) return;
      alerter.warn(title, config()["alerts.showText"] ? message : "See `beckon list`.");
    },
    rowsChanged(changes: Listed[]) {
      changes.forEach(alerter.consider);
      alerter.sweep(mayReturn);
      phone.reconsider();
      menuBar.rowsChanged();
    },
    settingsChanged() {
      alerter.reconsiderAll();
      phone.reconsider();
    },
  };
}
