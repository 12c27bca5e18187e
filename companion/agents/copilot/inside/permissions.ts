// The extension for permissions. Copilot CLI asks the user whether it may load, so it is apart from the other.
import { joinSession } from "@github/copilot-sdk/extension";
import { connect } from "./connection";

// With no result, the request stays open in the terminal.
const session = await joinSession({ onPermissionRequest: () => ({ kind: "no-result" }) });

connect(session, {
  name: "permissions",
  waits: {
    permission: (requestId, result) => session.rpc.permissions.handlePendingPermissionRequest({ requestId, result }),
  },
});
