// `ray build` has no entry points but commands, so this command's bundle also carries the companion. Run by Node, it is
// Beckon's command line. Each half is loaded only when it is needed: outside Raycast there is no @raycast/api.
import type * as Manage from "./components/manage/manage";

if (require.main === module) void import("../../companion/entries/beckon");

export default function ManageBeckon() {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- A component cannot await an import.
  return (require("./components/manage/manage") as typeof Manage).Manage();
}
