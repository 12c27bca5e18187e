import type { AgentEvent, View } from "../events";
import { opened } from "../kit/claims";
import { causeOf, describeMessage } from "../kit/describe";
import { closeScreenDialogs, keyOf, ON_SCREEN } from "../kit/screen-dialogs";
import { LOOP } from "./dialogs";
import { parseRecording, type Line } from "./transcript";

const CANCELLED = /^Request cancelled\./;
/** A hook of the user's has refused the prompt or the stop, or has halted the turn. */
const OVERRULED = /^Agent execution (blocked|stopped)/;
const API_ERROR = /^\[API Error: (.*)\]/s;
/** Gemini CLI tells the model of a loop first. If that reply loops too, it is taken back, and the user is asked. */
const LOOP_WARNING = /^System: Potential loop detected/;

/** Follows the chat recording, which tells what fires no hook: Esc, an API error's text, and the dialog about a loop. */
export function trackRecording() {
  /** What has been recorded since the last prompt. */
  let turn: { words?: string; error?: string; isLooping?: boolean; hasStopped?: boolean; isSentBack?: boolean } = {};
  let isRead = false;

  function hear({ type, content: text = "", timestamp: at }: Line, view: View): AgentEvent[] {
    if (type === "gemini") turn = { ...turn, words: text, isLooping: false };
    if (type === "user" && LOOP_WARNING.test(text)) turn.isLooping = true;
    if (type === "error") {
      turn.error = causeOf(API_ERROR.exec(text)?.[1] ?? text);
      // The error can be recorded just after the hook that ends its turn.
      return view.turn?.end?.reason === "failed" ? [{ type: "noted", notes: { reply: turn.error } }] : [];
    }
    if (type !== "info" && type !== "warning") return [];

    if (OVERRULED.test(text) && turn.hasStopped) {
      turn.isSentBack = type === "warning";
      return [];
    }
    if (CANCELLED.test(text) || OVERRULED.test(text))
      return [...closeScreenDialogs(view), { type: "turn-ended", reason: "interrupted", at }];
    // Either answer about a loop is followed by a remark.
    const isAnswer = turn.isLooping && view.requests.some(({ key }) => key === keyOf(LOOP));
    return isAnswer ? [...closeScreenDialogs(view), { type: "noted", notes: { isViewed: true } }] : [];
  }

  return {
    /** Whether there is a recording, and so whether Esc will be heard of. */
    isRead: () => isRead,

    hear(lines: string[], view: View): AgentEvent[] {
      isRead = true;
      const startedAt = view.turn?.startedAt ?? Infinity;
      const recorded = parseRecording(lines);
      const news = recorded.filter(({ timestamp = 0 }) => timestamp >= startedAt).flatMap((line) => hear(line, view));
      const model = recorded.findLast((line) => line.model)?.model;
      return model ? [...news, { type: "noted", notes: { model } }] : news;
    },

    /** A stop hook that sends the agent back has its words heard as a prompt. */
    start(prompt: string | undefined): AgentEvent {
      const byUser = !turn.isSentBack;
      turn = {};
      return { type: "turn-started", byUser, prompt };
    },

    /** `said` is all that the agent has said since the user's prompt. Undefined after an API error. */
    stop(said: string | undefined, view: View): AgentEvent[] {
      const { words, error, isLooping } = turn;
      turn.hasStopped = true;
      if (isLooping && !error) {
        const dialog = opened(keyOf(LOOP), describeMessage(LOOP.kind, LOOP.message), ON_SCREEN);
        return [{ type: "turn-ended", reason: "interrupted" }, dialog];
      }
      if (said === undefined || error) return [{ type: "turn-ended", reason: "failed", reply: error }];
      const reply = words?.trim() && said.trimEnd().endsWith(words.trimEnd()) ? words : said;
      // The title says that it is working for as long as the hooks run.
      return [view.status ? { type: "turn-ended", reason: "finished", reply } : { type: "stopping", reply }];
    },
  };
}
