import type { Problem } from "../../../shared/protocol";
import type { AgentEvent, Track } from "../events";
import type { Host } from "../observer";
import type { Conversation } from "./conversation";
import { trackHosted } from "./hosted";
import { isHeadless, PID_FILE, type PidFile } from "./pid-file";

/** Keeps each process's pid file, and takes it to the conversation that it names. */
export function followProcesses(host: Host<Conversation>) {
  const files = new Map<number, PidFile>();
  const hosted = trackHosted();
  const tracksOf = (pid?: number) => (pid ? host.tracks().filter((track) => track.pid === pid) : []);

  /** Returns the reason if the list had no room for it. */
  function take(file: PidFile): Problem | undefined {
    const { pid, start, sessionId: conversation, parkedJobId } = file;
    const last = files.get(pid);
    files.set(pid, file);
    if (parkedJobId) {
      // This process has sent its conversation to the background. Keep the row until that job's process appears.
      const heir = [...files.values()].find((other) => other.jobId === parkedJobId && !other.parkedJobId);
      return heir && take(heir);
    }
    if (file.spare) return undefined;

    const parked = file.jobId ? [...files.values()].find((other) => other.parkedJobId === file.jobId) : undefined;
    const track = host.enter({
      conversation,
      process: { pid, start },
      role: isHeadless(file.entrypoint) && file.status !== "waiting" ? "headless" : "terminal",
      // A file that still names the conversation that the hooks have left is only behind them.
      phase: last?.sessionId === conversation && last.start === start ? undefined : "opened",
      replaces: tracksOf(parked?.pid),
    });
    return track && report(track, file, file.kind === "bg" ? parked : file);
  }

  function report(track: Track<Conversation>, file: PidFile, shownBy: PidFile | undefined) {
    const { follower, view } = track;
    const wasListed = view().isListed;
    // The pid file names a tmux pane but not tmux's socket, so a jump reads both from the process instead.
    const terminal = shownBy && { process: { pid: shownBy.pid, start: shownBy.start }, env: {} };
    const events: AgentEvent[] = [
      { type: "seen", facts: { terminal } },
      ...follower.hearFile(file, view(), host.clock.now()),
    ];
    const refusal = track.report(events, PID_FILE);
    if (wasListed || !view().isListed) return refusal;
    for (const { signal, at } of hosted.take(file.pid))
      track.report(follower.hear({ ...signal, file }, view(), at), `${signal.event} hook`, at);
    return refusal;
  }

  function lose(pid: number, isDeleted = false) {
    hosted.take(pid);
    if (!files.delete(pid)) return;
    for (const track of tracksOf(pid)) track.report(track.follower.loseFile(track.view(), isDeleted), PID_FILE);
  }

  return { files, hosted, take, lose };
}
