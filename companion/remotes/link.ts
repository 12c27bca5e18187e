import { setTimeout as sleep } from "node:timers/promises";
import { BeckonError, codeOf, orUndefined } from "../../shared/errors";
import { MAX_RELAYED_BYTES } from "../../shared/limits";
import { withValidResults } from "../../shared/methods";
import { companionMessage } from "../../shared/protocol";
import type { Ask } from "../../shared/methods";
import type { Ended, Row } from "../../shared/protocol";
import { whyRefused } from "../../shared/release";
import { createRequests } from "../../shared/requests";
import { fieldsOf, parseJson } from "../../shared/text";
import { readLines } from "../system/lines";
import { processes } from "../system/processes";
import { explainExit, lostLink, mismatch } from "./failures";
import type { Remote } from "./list";
import { adoptProblem, sanitizeRemote } from "./mirror";
import { connectTo, relayCommand } from "./ssh";

/** Long enough to log in and to start a companion. */
const CONNECT_MS = 30_000;
const BEAT_MS = 3000;
const SILENCE_MS = 10_000;
/** The pause after each line, so that a relay that floods the link is made to wait. */
const LINE_MS = 5;
/** A smaller change in the offset between the two clocks is ignored. */
const CLOCK_TOLERANCE_MS = 1000;

export interface Link {
  request: Ask;
  /** The rows as the other machine last sent them. */
  rows: Row[];
  ended: Ended[];
  release: string;
  id: string;
  /** Whether the other machine sees the port that a connection has here. A router or a jump host changes it. */
  keepsPorts(): Promise<boolean>;
  /** Add this to a time of the other machine's to get the local time. */
  clockOffset: number;
  /** Resolves, with the reason, when the link has ended. */
  closed: Promise<BeckonError>;
  close(reason: BeckonError): void;
}

/** One connection to a relay. It reads snapshots and the replies to its own requests, and nothing else. */
export async function openLink(remote: Remote, onChange: () => void, signal: AbortSignal): Promise<Link> {
  const { child, ended } = await connectTo(remote, await relayCommand(remote));
  const requests = createRequests((text) => child.stdin.write(`${text}\n`));
  const request = withValidResults(requests.call);
  const lost = (cause: string) => lostLink(remote.name, cause);

  let close: (reason: BeckonError) => void = () => {};
  const closed = new Promise<BeckonError>((resolve) => (close = resolve));
  let sshPort: number | undefined;
  const keepsPorts = async () =>
    (await processes.openFiles(Number(child.pid))).connections.some(({ local }) => local === sshPort);
  const link: Link = { request, rows: [], ended: [], release: "", id: "", keepsPorts, clockOffset: 0, closed, close };
  let watchdog = setTimeout(close, CONNECT_MS, lost("it did not answer in time"));
  const abort = () => close(lost("it is no longer followed"));
  signal.addEventListener("abort", abort);
  if (signal.aborted) abort();
  void closed.then((reason) => {
    clearTimeout(watchdog);
    signal.removeEventListener("abort", abort);
    requests.fail(reason);
    for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
    if (child.pid && child.exitCode === null) orUndefined(() => process.kill(-Number(child.pid), "SIGKILL"));
  });

  let greet = () => {};
  const greeted = new Promise<void>((resolve) => (greet = resolve));

  function hear(line: string) {
    // A shell's start-up files may print before the relay does.
    const json = parseJson(line) ?? parseJson(line.slice(line.indexOf('{"type":')));
    const fault = whyRefused(json);
    if (fault) return close(mismatch(remote, fault));
    const message = companionMessage.safeParse(json).data;
    if (message?.type === "reply")
      return requests.hear({ ...message, error: message.error && adoptProblem(remote.name, message.error) });
    // Close the link on an invalid snapshot. Ignoring it would leave outdated rows in the list.
    if (!message && fieldsOf(json).type === "snapshot") return close(lost("it sent a snapshot that is not valid"));
    if (message?.type !== "snapshot") return;
    link.rows = message.sessions;
    link.ended = message.ended;
    sshPort = message.sshPort;
    greet();
    onChange();
  }

  async function listen() {
    for await (const line of readLines(child.stdout, MAX_RELAYED_BYTES)) {
      hear(line);
      await sleep(LINE_MS);
    }
    close(explainExit(remote, await ended));
  }

  /** The heartbeat, which also compares the clocks. */
  async function beat() {
    const sentAt = Date.now();
    const { release, id, now } = await request("status", {});
    clearTimeout(watchdog);
    watchdog = setTimeout(close, SILENCE_MS, lost("it stopped answering"));
    link.release = sanitizeRemote(release);
    link.id = id;
    const delay = (Date.now() - sentAt) / 2;
    const offset = Math.round(sentAt + delay - now);
    if (Math.abs(offset - link.clockOffset) < CLOCK_TOLERANCE_MS + Math.abs(delay)) return;
    link.clockOffset = offset;
    onChange();
  }

  async function keepBeating(): Promise<never> {
    for (;;) await sleep(BEAT_MS, undefined, { ref: false }).then(beat);
  }

  /** Resolves with the reason for which the link ended first. */
  function fail(error: unknown) {
    close(lost(codeOf(error) === "too-large" ? "it sent a message that is too large" : "it stopped answering"));
    return closed;
  }

  listen().catch(fail);
  const failure = await Promise.race([closed, greeted.then(beat).catch(fail)]);
  if (failure) throw failure;
  keepBeating().catch(fail);
  return link;
}
