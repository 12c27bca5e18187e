// The settings that Manage Beckon offers, in a person's words. The others are left to config.json.
import type { Choice, Setting } from "../../shared/manage";
import type { Paths } from "../../shared/paths";
import { toKey } from "../config/file";
import type { Key } from "../config/settings";
import { configFileOf } from "./config-file";
import { afterMinutes, atPercent, soundChoices, terminalChoices } from "./setting-choices";

type Field = Omit<Setting, "key" | "value">;
type Fields = Partial<Record<Key, Field>>;

const NEVER: Choice = { value: "0", title: "Never" };

const usualFields = (): Fields => ({
  "alerts.waiting": { title: "Alert Me When", label: "An agent is waiting for me" },
  "alerts.finished": { label: "An agent finishes" },
  "alerts.failed": { label: "An agent fails" },
  "alerts.quietInView": { label: "But not while I am looking at its session" },
  "alerts.remindSeconds": { title: "Remind Me of a Wait", choices: [NEVER, ...[2, 5, 10, 30].map(afterMinutes)] },
  "usage.alertPercent": { title: "Warn of a Usage Limit", choices: [NEVER, ...[75, 90, 95].map(atPercent)] },
  "alerts.showText": { title: "Banners", label: "Show titles, requests and replies" },
  "alerts.buttons": { label: "Add Allow and Deny buttons", info: "Only where the banner shows the whole request." },
  "alerts.sound": { label: "Play a sound" },
  "sounds.waiting": { title: "Waiting Sound", choices: soundChoices("waiting") },
  "sounds.finished": { title: "Finished Sound", choices: soundChoices("finished") },
  "sounds.failed": { title: "Failed Sound", choices: soundChoices("failed") },
  terminal: { title: "Open Sessions In", choices: terminalChoices() },
  "replies.enabled": { title: "Agents", label: "Let me reply and interrupt from Beckon" },
  "guard.enabled": {
    label: "Ask before one overwrites another's work",
    info: "A session that is already running may need a restart.",
  },
});

const PHONE_FIELDS: Fields = {
  "phone.delaySeconds": {
    title: "Push to My Phone",
    choices: [{ value: "0", title: "At once" }, ...[1, 2, 5, 10].map(afterMinutes)],
  },
  "phone.approve": {
    label: "Include the request, and buttons that answer it",
    info: "Whoever knows the topic, runs the server or holds your locked phone can then answer your agents.",
  },
};

export function describeSettings(paths: Paths): Setting[] {
  const { config } = configFileOf(paths).read();
  const fields = { ...usualFields(), ...(config["phone.url"] && PHONE_FIELDS) };
  return Object.entries(fields).map(([key, field]) => {
    const value = String(config[toKey(key)]);
    return { ...field, key, value, choices: field.choices && including(value, field.choices) };
  });
}

/** A value from config.json that the list lacks is added to it, so that saving the form keeps that value. */
const including = (value: string, choices: Choice[]): Choice[] =>
  choices.some((choice) => choice.value === value) ? choices : [...choices, { value, title: `Custom (${value})` }];

/** Changes all of the values, or throws and changes none. */
export function changeSettings(paths: Paths, values: Record<string, string>): void {
  const file = configFileOf(paths);
  const changes = Object.entries(values);
  for (const [name, input] of changes) file.check(toKey(name), input);
  for (const [name, input] of changes) file.write(toKey(name), input);
}
