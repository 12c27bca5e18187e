import { Color, Icon, type Image } from "@raycast/api";
import type { Row } from "../../../shared/protocol";
import type { Tally } from "../../../shared/sessions";

/** A tint follows the menu bar, which can be dark while the system is light. */
export const menuBarIcon = (name: Tally["icon"] | "offline"): Image.ImageLike => ({
  source: `menu-${name}.png`,
  tintColor: name === "waiting" ? Color.Orange : Color.PrimaryText,
});

export function rowIcon({ state, reason, unseen, muted }: Row): Image.ImageLike {
  const icon = (source: Icon, tintColor: Color = Color.SecondaryText) => ({ source, tintColor });
  if (muted) return icon(Icon.BellDisabled);
  switch (state) {
    case "waiting":
      return icon(reason === "question" ? Icon.QuestionMarkCircle : Icon.Bell, Color.Orange);
    case "running":
      return icon(Icon.CircleProgress50, Color.Blue);
    case "stale":
      return icon(Icon.CircleEllipsis);
    case "idle":
      if (reason === "failed") return icon(Icon.XMarkCircle, unseen ? Color.Red : undefined);
      return reason === "finished" ? icon(Icon.CheckCircle, unseen ? Color.Green : undefined) : icon(Icon.Circle);
  }
}
