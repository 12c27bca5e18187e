import * as z from "zod";

const onOff = (fallback: boolean, about: string) => z.boolean("true or false").default(fallback).describe(about);

/** `expected` completes the sentence "... must be". */
const number = (expected: string, isValid: (value: number) => boolean) => (fallback: number, about: string) =>
  z.number(expected).refine(isValid, expected).default(fallback).describe(about);
const text = (expected: string, isValid: (value: string) => boolean) => (fallback: string, about: string) =>
  z.string(expected).refine(isValid, expected).default(fallback).describe(about);

const isPort = (value: number) => value === 0 || (Number.isInteger(value) && value >= 1024 && value <= 65535);
const isTopic = (url: string) => /^https?:\/\/[^\s/?#@\\]+(\/[\w.~-]+)*\/[\w-]{1,64}$/.test(url) && URL.canParse(url);

const seconds = number("a number of seconds from 0 to 86400", (value) => value >= 0 && value <= 86_400);
const percent = number("a number from 0 to 100", (value) => value >= 0 && value <= 100);
const port = number("a port from 1024 to 65535, or 0", isPort);
const sound = text('the name of a system sound, "default" or "none"', (name) => /^\w[\w .-]{0,63}$/.test(name));
const topic = text(
  "the URL of an ntfy topic, such as https://ntfy.sh/<topic>, or nothing",
  (url) => !url || isTopic(url),
);
const token = text("an ntfy access token, such as tk_..., or nothing", (value) => /^[!-~]*$/.test(value));

export const SETTINGS = {
  "alerts.waiting": onOff(true, "Alert when a session starts waiting"),
  "alerts.finished": onOff(true, "Alert when a turn finishes"),
  "alerts.failed": onOff(true, "Alert when a turn fails, or an agent dies in one"),
  "alerts.sound": onOff(true, "Play a sound with each alert"),
  "alerts.showText": onOff(true, "Put the title, the request and the reply in banners"),
  "alerts.buttons": onOff(false, "Add Allow and Deny to a banner that shows its request whole"),
  "alerts.quietInView": onOff(true, "Raise no alert for the session that you are looking at"),
  "alerts.awaySeconds": seconds(120, "With no input for this long, you are not looking"),
  "alerts.graceSeconds": seconds(1.5, "How long a wait lasts before its alert"),
  "alerts.remindSeconds": seconds(300, "Remind once of a wait this long; 0 for never"),
  "alerts.shortTurnSeconds": seconds(3, "Raise no alert for a turn that finishes sooner"),
  "alerts.burstSeconds": seconds(3, "Alerts within this time share a sound, and more than three share a banner"),
  "sounds.waiting": sound("default", "The sound of a wait, by its name in the system, or none"),
  "sounds.finished": sound("default", "The sound of a finished turn"),
  "sounds.failed": sound("default", "The sound of a failed turn"),
  terminal: z.string().default("auto").describe("Where Open in Terminal opens"),
  "replies.enabled": onOff(true, "Let Beckon send your replies to agents, and interrupt them"),
  "guard.enabled": onOff(
    false,
    "Ask before a session writes a file that another has just written; running sessions need /reload-plugins",
  ),
  "guard.windowSeconds": seconds(600, "How long another session's write counts"),
  "usage.alertPercent": percent(90, "Alert once when a limit is this full; 0 for never"),
  "phone.url": topic("", "The ntfy topic that waits are pushed to"),
  "phone.token": token("", "An access token for that server"),
  "phone.delaySeconds": seconds(60, "How long a wait lasts before it is pushed"),
  "phone.approve": onOff(false, "Put the request, and buttons that answer it, in the push"),
  "menuBar.wake": onOff(true, "Refresh Raycast's menu bar at once, by deeplink"),
  "list.headless": onOff(false, "Also list runs that have no terminal, such as one-shot prompts"),
  port: port(0, "The WebSocket's port on 127.0.0.1; 0 picks a free one and keeps it"),
};

/** The whole schema. The `terminal` setting's choices are passed in, since only the terminal drivers know them. */
export function schemaWith(terminalNames: string[]) {
  const choices = ["auto", ...terminalNames];
  const expected = `one of ${choices.join(", ")}`;
  const terminal = z.string(expected).toLowerCase().pipe(z.enum(choices, expected)).default("auto");
  return z.object({ ...SETTINGS, terminal });
}

export type Config = z.infer<ReturnType<typeof schemaWith>>;
export type Key = keyof Config;

export const DEFAULTS: Config = z.object(SETTINGS).parse({});
export const KEYS = Object.keys(SETTINGS) as Key[];

/** What a user turns off to keep text private. A setting that cannot be read has this value, not its default. */
export const WHEN_IN_DOUBT = {
  "alerts.showText": false,
  "replies.enabled": false,
  "phone.url": "",
} satisfies Partial<Config>;
