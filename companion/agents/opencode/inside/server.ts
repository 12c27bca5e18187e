// The plugin for OpenCode's server. It tells Beckon what the sessions are doing, and takes its orders.
import { server } from "./server-1";
import { setup } from "./server-2";

// OpenCode 1 calls `server`. OpenCode 2 calls `setup`.
export default { id: "beckon", server, setup };
