import { adaptivePoll, BRISK_MS } from "../../system/adaptive-poll";
import type { Track } from "../events";
import type { Host } from "../observer";
import type { Conversation } from "./conversation";
import type { Extensions } from "./extensions";
import { filesIn, folderOf } from "./files";
import { followLog } from "./log";

const LOG = "session log";
/** How long after another process was last seen to have a session its last status may be dated. */
const LEAVING_MS = 1000;

/** Reads the log and the status of each listed session: often while one is busy, and not at all while all are idle. */
export function watchLogs(host: Host<Conversation>, extensions: Extensions) {
  const { clock, supervise } = host;
  const logs = new Map<Conversation, ReturnType<typeof followLog>>();
  const sharedAt = new WeakMap<Conversation, number>();

  /** A session has one status, so it is no witness while another process may have written it. */
  function statusOf({ conversation, follower }: Track<Conversation>, folder: string) {
    const files = filesIn(folder, host);
    if (files.holdersOf(conversation).length > 1) sharedAt.set(follower, clock.now());
    const status = files.statusOf(conversation);
    return status && status.refreshedAt > (sharedAt.get(follower) ?? -Infinity) + LEAVING_MS ? status : undefined;
  }

  function readNow(track: Track<Conversation>, file: string) {
    const { follower } = track;
    const log = logs.get(follower) ?? followLog(file, host.files, () => queueMicrotask(() => hearGrowth(track)));
    logs.set(follower, log);
    // The status is read first, so that the log has caught up with it.
    const status = statusOf(track, folderOf(file));
    const news = { ...log.read(follower.turnId()), status, reports: extensions.of(track) };
    track.report(follower.read(news, track.view(), clock.now()), LOG);
  }

  /** A new line may be a dialog's, which must not wait for the next poll. */
  function hearGrowth(track: Track<Conversation>) {
    if (logs.has(track.follower)) read(track);
    polling.hurry();
  }

  function read(track: Track<Conversation>) {
    const file = track.view().facts.transcript;
    if (!file) return;
    const lose = () => track.report([{ type: "status" }], LOG);
    if (host.isDisconnected(folderOf(file))) lose();
    else void supervise("session logs", () => readNow(track, file), lose);
  }

  async function poll(): Promise<number> {
    for (const track of host.tracks()) read(track);
    const states = host.tracks().map((track) => track.view());
    const isBusy = states.some(
      ({ isListed, shown }) => isListed && shown?.state !== "idle" && shown?.state !== "stale",
    );
    return isBusy ? BRISK_MS : Infinity;
  }

  const polling = adaptivePoll(poll, clock, host.signal);
  return {
    start: polling.now,
    hurry: polling.hurry,
    read,
    close(conversation: Conversation) {
      logs.get(conversation)?.close();
      logs.delete(conversation);
    },
  };
}
