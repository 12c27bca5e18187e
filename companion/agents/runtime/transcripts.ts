import { adaptivePoll, SLOW_MS } from "../../system/adaptive-poll";
import type { Tail } from "../../system/tail";
import type { Agent } from "../agent";
import type { Track } from "../events";
import { toTitle } from "../kit/claims";
import type { Follower, Host } from "../observer";

const SOURCE = "transcript";

/** Gives each follower that has `hearTranscript` the lines that are added to its row's transcript. */
export function watchTranscripts({ exchangeIn }: Agent, host: Host<Follower>) {
  const tails = new Map<Track<Follower>, Tail & { file: string }>();
  const polling = adaptivePoll(poll, host.clock, host.signal);

  function open(track: Track<Follower>, file: string) {
    function hear(lines: string[]) {
      track.report(track.follower.hearTranscript?.(lines, track.view()) ?? [], SOURCE);
    }
    tails.get(track)?.close();
    tails.set(track, { ...host.files.tail(file, (lines) => void host.supervise(SOURCE, () => hear(lines))), file });
    // A conversation that is resumed, or comes from the state file, has had its first prompt.
    const { title, startedEmpty } = track.view().facts;
    if (!title && !startedEmpty)
      track.report([{ type: "seen", facts: { title: toTitle(exchangeIn?.(file).firstPrompt) } }], SOURCE);
  }

  function read(track: Track<Follower>) {
    const file = track.follower.hearTranscript && track.view().facts.transcript;
    if (!file) return;
    if (tails.get(track)?.file !== file) open(track, file);
    tails.get(track)?.read();
  }

  /** A transcript may not exist until after its first prompt, and file events can be lost. */
  async function poll(): Promise<number> {
    for (const track of tails.keys()) read(track);
    return [...tails.keys()].some((track) => track.view().isInTurn) ? SLOW_MS : Infinity;
  }

  return {
    read,
    /** Call it when a track has been restored, or has had a hook. */
    follow(track: Track<Follower>) {
      read(track);
      if (tails.has(track)) polling.hurry();
    },
    close(track: Track<Follower>) {
      tails.get(track)?.close();
      tails.delete(track);
    },
  };
}
