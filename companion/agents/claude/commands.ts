import type { Commands, Hold } from "../commands";
import type { Track, View } from "../events";
import type { Host } from "../observer";
import { refused } from "../refusals";
import { answerable } from "./answers";
import { confirmation } from "./confirmation";
import type { Conversation } from "./conversation";
import { listenerOf } from "./listener";
import type { Payload, Signal } from "./payload";
import { createRecovery } from "./recovery";
import { holdDialog } from "./subagent-dialogs";
import { showsDialogWhileHeld } from "./surfaces";
import { exchangeIn, findTranscript } from "./transcript";

const NO_MOD =
  "Beckon's mod is not connected in that session. Run /reload-plugins there, and if that does not help, update Claude Code.";
const HOSTED = "That session runs in an editor's panel or an app, and takes prompts only there.";
const STOPPED = "You stopped its turn in the terminal, so Claude Code takes the next prompt only there.";
const TWICE = "That conversation is open in two terminals, and Beckon cannot tell their mods apart.";

/** After Esc or Ctrl-C in a turn, Claude Code declines a mod's prompts until the user has typed something. */
const awaitsTyping = ({ facts: { wasStopped, promptedAt = 0 }, turn }: View) =>
  wasStopped && turn?.end?.reason === "interrupted" && promptedAt < turn.end.at;

/** Whether an editor, an app or an SDK shows the session, and not a terminal. */
function isHosted({ follower, view }: Track<Conversation>): boolean {
  const entrypoint = follower.memory.file?.entrypoint ?? view().facts.terminal?.env.CLAUDE_CODE_ENTRYPOINT;
  return !!entrypoint && entrypoint !== "cli";
}

/** Answers go through a held hook, and everything else through the mod. */
export function createCommands(
  host: Host<Conversation>,
  configFolders: () => string[],
): Commands<Signal, Conversation> {
  const { orders, clock } = host;
  const transcriptOf = ({ conversation }: Track) => findTranscript(configFolders(), conversation);

  function holdFor(track: Track<Conversation>, key: string, payload: Payload): Hold {
    const asked = {
      view: track.view,
      call: () => track.follower.memory.calls.idOf(key),
      transcript: () => transcriptOf(track),
    };
    return { key, memo: payload, ...answerable(payload), confirm: confirmation(asked, clock) };
  }

  async function submit(track: Track, how: "reply" | "steer", text: string) {
    if (text.startsWith("/")) throw refused("command");
    await orders.send(listenerOf(track), { do: how, text, conversation: track.conversation });
  }

  const { recover, renewHold } = createRecovery(transcriptOf, holdFor);
  return {
    recover,
    renewHold,
    read: (track) => exchangeIn(transcriptOf(track)),

    hold(track, signal, opened) {
      if (signal.event === "SubagentDialog") return holdDialog(track, signal.payload);
      if (signal.event !== "PermissionRequest" || !opened || signal.payload.agent_id) return undefined;
      return showsDialogWhileHeld(signal.env) ? holdFor(track, opened, signal.payload) : undefined;
    },

    whyUnreachable(track) {
      if (isHosted(track)) return HOSTED;
      if (!orders.isListening(listenerOf(track))) return NO_MOD;
      return host.tracks(track.conversation).filter((each) => each.view().isListed).length > 1 ? TWICE : undefined;
    },

    whyNoReply: (track) => (awaitsTyping(track.view()) ? STOPPED : undefined),

    reply: (track, text) => submit(track, "reply", text),
    steer: (track, text) => submit(track, "steer", text),

    async interrupt(track) {
      await orders.send(listenerOf(track), { do: "interrupt", conversation: track.conversation });
    },
  };
}
