import QuickLRU from "quick-lru";
import * as z from "zod";
import { callerOf, type Caller } from "../kit/caller";
import { id, parsePayload } from "../kit/fields";
import type { Hook, Host, Observer, Role, Sighting } from "../observer";
import { createAnswers } from "./answers";
import { readInvocation } from "./command-line";
import { createCommands } from "./commands";
import { followConversation, type Conversation, type Signal } from "./conversation";
import { UNKNOWN_TERMINAL } from "./pairing";
import { createPlacement } from "./placement";
import { report as reportSchema, terminalView, type Report } from "./reports";
import { createViewers } from "./viewers";

const KEPT_PLUGINS = 500;

/** What the plugin of an earlier release sends, until its OpenCode is restarted. */
const unreadable = z.object({ sessionID: id });

export function observe(host: Host<Conversation>): Observer<Signal | undefined, Conversation> {
  const viewers = createViewers(host.processes);
  const placement = createPlacement(host, viewers);
  const answers = createAnswers(host, viewers);
  /** By the name under which each takes orders: its process, and the serial of its latest report. */
  const plugins = new QuickLRU<string, { caller?: Caller; serial: number }>({ maxSize: KEPT_PLUGINS });

  async function pluginOf(listener: string, { parent }: Hook) {
    const plugin = plugins.get(listener) ?? { serial: 0 };
    plugin.caller ??= await callerOf(parent, host.processes);
    plugins.set(listener, plugin);
    return plugin;
  }

  async function hearTerminal(hook: Hook) {
    const view = parsePayload(terminalView, hook.payload);
    const { caller } = await pluginOf(view.listener, hook);
    if (caller) viewers.hear(view, caller, hook.env);
    placement.review();
    host.orders.noteChange();
  }

  /** What the first sign of work says of a conversation that has no row. */
  async function admit(report: Report, caller?: Caller): Promise<Pick<Sighting, "role" | "replaces">> {
    const { command, isShared } = readInvocation(caller?.args ?? []);
    const isRun = isShared && caller ? await placement.isRun(report, caller.pid) : command === "run";
    const role: Role = isRun ? "headless" : "terminal";
    if (!caller?.tty || command || isShared) return { role };
    // A terminal that is its own server shows one conversation at a time, though another may still be at work.
    return {
      role,
      replaces: host.tracks().filter((each) => each.pid === caller.pid && each.view().shown?.state === "idle"),
    };
  }

  async function locateReport(hook: Hook): Promise<(Sighting & { signal: Signal }) | undefined> {
    const report = parsePayload(reportSchema, hook.payload);
    const plugin = await pluginOf(report.listener, hook);
    if (report.serial <= plugin.serial) return undefined;
    plugin.serial = report.serial;

    const { caller } = plugin;
    const { conversation, event, isBusy, requests } = report;
    const { command, isShared } = readInvocation(caller?.args ?? []);
    const pid = caller?.pid ?? report.pid;
    const process = pid && host.processes.exists(pid) ? { pid, start: caller?.start } : undefined;
    const terminal = isShared && command ? UNKNOWN_TERMINAL : { process, env: hook.env };
    const place = viewers.placeOf({ conversation, only: isShared ? undefined : pid }) ?? { terminal };
    const sighting = {
      conversation,
      process,
      isUntraced: !process,
      signal: { report, isShared, place },
    };
    if (event?.type === "deleted") return { ...sighting, phase: "closed" };
    // The plugin also repeats conversations that its terminal left long ago.
    if (!isBusy && !requests.length) return { ...sighting, isAside: true };
    const isListed = host.tracks(conversation).some((track) => track.pid === pid && track.view().isListed);
    return { ...sighting, phase: "opened", ...(!isListed && (await admit(report, caller))) };
  }

  return {
    holdsMany: true,
    follow: followConversation,
    commands: { ...createCommands(host, viewers), answer: answers.give, inspect: answers.inspect },

    async locate(hook) {
      // A saved row that nothing will update would keep a wrong count.
      const { data: earlier } = unreadable.safeParse(hook.payload);
      if (earlier) return { conversation: earlier.sessionID, phase: "closed", signal: undefined };
      if (hook.event !== "terminal.shows") return locateReport(hook);
      await hearTerminal(hook);
      return undefined;
    },

    respond() {
      placement.review();
      answers.reviewOffers();
    },
  };
}
