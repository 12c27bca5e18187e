import { showHUD } from "@raycast/api";
import { NOBODY_WAITS } from "../../shared/wording";
import { ask } from "./lib/companion";
import { withHud } from "./lib/feedback";
import { announceJump } from "./lib/jump";

export default withHud(async () => {
  const { session, ...jump } = await ask("next", {});
  await (session ? announceJump(jump, session.title) : showHUD(NOBODY_WAITS));
});
