import { sleepOn } from "../../system/clock";
import { realPath } from "../../system/files";
import type { AgentEvent, Track } from "../events";
import type { Host } from "../observer";
import { followDaemon, type Occasion, type ThreadRecord } from "./daemon";
import { findRollout, type Files } from "./files";
import { createFormFinder } from "./form-finder";
import type { Payload } from "./payload";
import type { ProcessList } from "./process-list";
import { createSurvey } from "./survey";
import type { Thread } from "./thread";

const DAEMON = "daemon";
/** A daemon that hangs must not hold up the companion's start. */
const START_MS = 1500;

/** Listens to the daemon of each Codex home, and has the terminals surveyed when a thread may have moved. */
export function watchThreads(host: Host<Thread>, processList: ProcessList, files: Files) {
  const { clock, supervise } = host;
  const daemons = new Map<string, ReturnType<typeof followDaemon>>();
  const survey = createSurvey(host, processList, files, onRetitled);
  const findForms = createFormFinder(host);
  const askForForms = () => void supervise("forms", () => Promise.all(host.tracks().map(findForms)));
  const inDaemon = (tracks: Track<Thread>[]) => tracks.filter(({ follower }) => !follower.owner);
  const inDaemonOf = (home: string) => inDaemon(host.tracks()).filter(({ follower }) => follower.home === home);

  function onRetitled() {
    for (const daemon of daemons.values()) void daemon.readUnknown();
    survey.hurry();
  }

  /** A row that was saved while its TUI stood in for a lost daemon looks like that TUI's own, but has no hook's variables. */
  function savedStandIn(conversation: string) {
    const facts = host
      .tracks(conversation)
      .find(({ follower }) => !follower.home)
      ?.view().facts;
    const isStandIn =
      facts?.terminal?.process?.pid === facts?.process?.pid && !Object.keys(facts?.terminal?.env ?? {}).length;
    return isStandIn ? facts?.process : undefined;
  }

  const enter = (conversation: string, isAside = false) =>
    host.enter({ conversation, role: "server", phase: "opened", process: savedStandIn(conversation), isAside });

  function hearOfSubagent(root: string, { id, status }: ThreadRecord) {
    const [track] = status?.type === "active" ? [enter(root)] : inDaemon(host.tracks(root));
    track?.follower.daemon.hearOfSubagent(id, status);
    track?.report(track.follower.news(), DAEMON);
  }

  function hearRecord(home: string, record: ThreadRecord, occasion: Occasion) {
    const { id, sessionId, parentThreadId, status } = record;
    const root = sessionId && sessionId !== id ? sessionId : parentThreadId;
    if (root) return hearOfSubagent(root, record);
    if (status?.type === "notLoaded") return inDaemon(host.tracks(id)).forEach((track) => track.end(DAEMON));
    // The daemon keeps a thread for a minute after the user has ended it, and may yet give it a name.
    const track = enter(id, occasion === "changed" && status?.type !== "active");
    if (!track) return;
    const isNew = occasion === "opened";
    files.read(track, record.path, isNew);
    if (status?.type === "active") files.noteWork(track);
    track.report(track.follower.hearRecord({ ...record, home }, isNew, track.view(), clock.now()), DAEMON);
  }

  function lose(home: string) {
    for (const { pid, follower, view, report, end } of inDaemonOf(home)) {
      // A thread with no row is read anew from whichever daemon answers next.
      if (!view().isListed) end(DAEMON);
      follower.daemon.lose(pid, follower.shownAs().placement.tui);
      const offered = view().requests.filter(({ offer }) => offer);
      const withdrawn = offered.map(({ key }): AgentEvent => ({ type: "noted", notes: { answers: { key } } }));
      report(follower.news(withdrawn), DAEMON);
    }
    survey.hurry();
  }

  function daemonOf(home: string) {
    const onLost = () => lose(home);
    function onThread(record: ThreadRecord, occasion: Occasion) {
      if (host.isDisconnected(home)) return onLost();
      void supervise(DAEMON, () => hearRecord(home, record, occasion), onLost);
      askForForms();
      if (occasion === "opened") survey.hurry();
      else void survey.now();
    }
    function onShared(id: string) {
      for (const { follower } of inDaemonOf(home)) if (follower.id !== id) follower.placement.doubt(clock.now());
      survey.hurry();
    }
    const daemon = daemons.get(home) ?? followDaemon(host, home, { onThread, onShared, onLost });
    daemons.set(home, daemon);
    return daemon;
  }

  return {
    hurry: survey.hurry,

    async start(homes: string[]) {
      for (const track of host.tracks()) files.read(track, findRollout(host, homes, track.conversation), false);
      const joined = Promise.all(homes.map((home) => daemonOf(realPath(home)).ready));
      await Promise.race([joined, sleepOn(clock, START_MS)]);
      await survey.start();
    },

    afterHook({ event, agent_id: subagent, session_id: id }: Payload, home: string) {
      askForForms();
      const daemon = daemonOf(home);
      if (/Prompt|Permission|Stop|Interrupt/.test(event)) daemon.recheck(subagent ?? id);
    },
  };
}
