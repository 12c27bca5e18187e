import { readdirSync } from "node:fs";
import { Color, environment, Icon, type Image } from "@raycast/api";
import type { Ended, Row } from "../../../shared/protocol";
import type { Tally } from "../../../shared/sessions";

/** A tint follows the menu bar, which can be dark while the system is light. */
export const menuBarIcon = (name: Tally["icon"] | "offline", isPaused = false): Image.ImageLike => ({
  source: isPaused ? "menu-paused.svg" : `menu-${name}.png`,
  tintColor: name === "waiting" ? Color.Orange : Color.PrimaryText,
});

const icon = (source: Icon, tintColor: Color = Color.SecondaryText) => ({ source, tintColor });

let assets: string[] | undefined;

/** A script, or an agent that is newer than this extension, has no drawing and gets a terminal. */
export function agentIcon(agent: string, tintColor: Color = Color.SecondaryText): Image {
  const source = `agent-${agent}.svg`;
  assets ??= readdirSync(environment.assetsPath);
  return { source: assets.includes(source) ? source : Icon.Terminal, tintColor };
}

export const endedIcon = ({ how, unseen }: Ended) =>
  how === "died" ? icon(Icon.ExclamationMark, Color.Red) : icon(Icon.Power, unseen ? Color.Green : undefined);

/** The tint is the state's color wherever the row is drawn: gray for whatever needs no attention. */
export function stateIcon({ state, reason, unseen, muted, snoozedUntil, question, stuckSince }: Row) {
  if (muted || snoozedUntil) return icon(Icon.Moon);
  if (question) return icon(Icon.SpeechBubble, unseen ? Color.Purple : undefined);
  switch (state) {
    case "waiting":
      return icon(reason === "question" ? Icon.QuestionMarkCircle : Icon.Bell, Color.Orange);
    case "running":
      if (reason === "retrying") return icon(Icon.ArrowClockwise, stuckSince ? Color.Red : Color.Blue);
      return icon(Icon.CircleProgress50, Color.Blue);
    case "stale":
      return icon(Icon.CircleEllipsis);
    case "idle":
      if (reason === "failed") return icon(Icon.XMarkCircle, Color.Red);
      return reason === "finished" ? icon(Icon.CheckCircle, unseen ? Color.Green : undefined) : icon(Icon.Circle);
  }
}

export const stateColor = (row: Row): Color => stateIcon(row).tintColor;
