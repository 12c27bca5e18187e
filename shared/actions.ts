import * as z from "zod";

export const named = <const Names extends string[]>(...names: Names) => z.object({ name: z.literal(names) });

export const connection = z.object({ agent: z.string(), folder: z.string().min(1) });

/** The changes that can mend something. */
export const repair = z.union([
  named("repair-app", "install-service", "start", "stop", "restart", "allow-banners", "resume-alerts"),
  named("connect").extend(connection.shape),
  named("import-extension").extend({ raycast: z.string() }),
  named("retry-remote", "update-remote").extend({ remote: z.string() }),
  named("open-session").extend({ session: z.string() }),
]);

/** What to do about a problem: a repair, or a place to go. Each client words it in its own way. */
const action = z.union([
  repair,
  named("list-sessions", "new-session", "list-remotes", "show-checks", "test-alert"),
  named("edit-config", "move-home", "show-menu-bar", "notification-settings", "privacy-settings"),
  named("focus", "show-session").extend({ session: z.string() }),
  named("set-up"),
  named("change-setting").extend({ key: z.string() }),
]);
export type Action = z.infer<typeof action>;

export const problem = z.object({
  code: z.string(),
  message: z.string(),
  /** All that there is to do, as the command line words it. */
  remedy: z.string(),
  /** An action that only a newer Beckon knows is left out. */
  action: action.optional().catch(undefined),
  /** Beside an `action`: the rest of the remedy, in words that suit every client. */
  advice: z.string().optional(),
});
export type Problem = z.infer<typeof problem>;
