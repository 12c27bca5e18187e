import { createLink } from "../../kit/link";
import type { Pi } from "./api";
import { followSession } from "./session";

/** Pi calls this anew for each conversation, and at /reload. */
export default (pi: Pi): void => followSession(pi, (greet) => createLink("pi", greet));
