import { showHUD } from "@raycast/api";
import { describeBack } from "../../shared/wording";
import { ask } from "./lib/companion";
import { withHud } from "./lib/feedback";

export default withHud(async () => showHUD(describeBack(await ask("back", {}))));
