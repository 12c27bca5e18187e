import { isDeepStrictEqual } from "node:util";
import type { Services } from "../config/services";
import type { ListedSession } from "../sessions/session";
import { createTopic } from "../system/topic";
import { watchFile } from "../system/watch";
import { REFUSED } from "./failures";
import { followMachine, type RemoteMachine } from "./machine";
import { readRemotes, type Remote } from "./list";
import { idOn, prefixOf, sanitizeRemote } from "./mirror";

interface Options {
  /** The problems with other machines, which are not passed on to them. */
  problems: Services["problems"];
  file: string;
  /** The id of this companion, which must not follow itself. */
  id: string;
  stored: { refusedRemotes: Record<string, number> };
}

/** Follows each machine for as long as remotes.json lists it. */
export function createRemotes({ file, id: ownId, stored, problems }: Options, { save, signal }: Services) {
  const changes = createTopic<ListedSession[]>();
  const machines = new Map<string, RemoteMachine>();
  const machineOf = (id: string) => [...machines.values()].find(({ remote }) => id.startsWith(prefixOf(remote.name)));

  function add(remote: Remote) {
    const { name, askedAt } = remote;
    const earlier = machines.get(name);
    if (isDeepStrictEqual(earlier?.remote, remote)) return;
    earlier?.stop();
    const machine = followMachine(remote, {
      rows: earlier?.rows(),
      isRefused: stored.refusedRemotes[name] === askedAt,
      twinOf: (id) => (id === ownId ? "this machine's" : [...machines].find(([, each]) => each.id() === id)?.[0]),
      onChange: changes.publish,
      onProblem(problem) {
        problems.set(`remote ${name}`, problem);
        if (problem?.code === REFUSED) save();
      },
    });
    machines.set(name, machine);
    machine.start();
  }

  function remove({ remote: { name }, stop, rows }: RemoteMachine) {
    stop();
    machines.delete(name);
    problems.set(`remote ${name}`);
    changes.publish([...rows().values()].map(({ session }) => ({ session })));
  }

  function load() {
    const listed = problems.attempt("remotes", () => readRemotes(file));
    if (!listed) return;
    for (const each of machines.values()) if (!listed.some(({ name }) => name === each.remote.name)) remove(each);
    listed.forEach(add);
  }

  const status = () => [...machines.values()].map((machine) => machine.status());

  /** For a session or a request of another machine: that machine, and the id that it has there. */
  function originOf(id: string): { machine: RemoteMachine; id: string } | undefined {
    const machine = machineOf(id);
    if (!machine) return undefined;
    const listed = [...machine.rows().values()].flatMap(({ original }) => [original, ...original.requests]);
    const found =
      machine.rows().get(id)?.original ??
      listed.find((each) => idOn(machine.remote.name, sanitizeRemote(each.id)) === id);
    // An id that is not listed is passed on too, so that the other machine replies with the method's usual error.
    return { machine, id: found?.id ?? id.slice(prefixOf(machine.remote.name).length) };
  }

  watchFile(file, load, signal);
  load();
  signal.addEventListener("abort", () => machines.forEach(({ stop }) => stop()));
  return {
    status,
    originOf,
    /** Also called with no changes, when a link or the list of machines has changed. */
    onChange: changes.subscribe,
    get: (id: string) => machineOf(id)?.rows().get(id),
    rows: () => [...machines.values()].flatMap(({ rows }) => [...rows().values()].map(({ row }) => row)),
    ended: () => [...machines.values()].flatMap(({ ended }) => ended()),
    /** Whether an unlisted session may still exist, because its machine has not connected since the restart. */
    mayReturn: (id: string) => machineOf(id)?.hasConnected() === false,
    refused: (): Record<string, number> =>
      Object.fromEntries(
        status().flatMap(({ name, askedAt, problem }) => (problem?.code === REFUSED ? [[name, askedAt]] : [])),
      ),
  };
}

export type Remotes = ReturnType<typeof createRemotes>;
