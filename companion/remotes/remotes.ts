import { basename, dirname } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { toProblem } from "../../shared/errors";
import type { Listed } from "../alerts/policy";
import type { Problems } from "../system/problems";
import { watchFolder } from "../system/watch";
import { REFUSED } from "./failures";
import { follow, type Follower } from "./follower";
import { readRemotes, type Remote } from "./list";
import { prefixOf } from "./mirror";

interface Options {
  file: string;
  ownId: string;
  /** What `refused()` last returned. */
  stored: Record<string, number>;
  problems: Problems;
  save(): void;
  /** Also called with no changes, when a link or the list of machines has changed. */
  onChange(changes: Listed[]): void;
  signal: AbortSignal;
}

/** Follows each machine that the file lists, for as long as it does. */
export function createRemotes({ file, ownId, stored, problems, save, onChange, signal }: Options) {
  const followers = new Map<string, Follower>();
  const followerOf = (id: string) => [...followers.values()].find(({ remote }) => id.startsWith(prefixOf(remote.name)));

  function add(remote: Remote) {
    const { name, askedAt } = remote;
    const earlier = followers.get(name);
    if (isDeepStrictEqual(earlier?.remote, remote)) return;
    earlier?.stop();
    followers.set(
      name,
      follow(remote, {
        rows: earlier?.rows(),
        isRefused: stored[name] === askedAt,
        twinOf: (id) => (id === ownId ? "this machine's" : [...followers].find(([, each]) => each.id() === id)?.[0]),
        onChange,
        onProblem(problem) {
          problems.set(`remote ${name}`, problem);
          if (problem?.code === REFUSED) save();
        },
      }),
    );
  }

  function remove({ remote: { name }, stop, rows }: Follower) {
    stop();
    followers.delete(name);
    problems.set(`remote ${name}`);
    onChange([...rows().values()].map(({ session }) => ({ session })));
  }

  function load() {
    try {
      const listed = readRemotes(file);
      problems.set("remotes");
      for (const each of followers.values()) if (!listed.some(({ name }) => name === each.remote.name)) remove(each);
      listed.forEach(add);
    } catch (error) {
      problems.set("remotes", toProblem(error));
    }
  }

  const status = () => [...followers.values()].map((follower) => follower.status());

  signal.addEventListener("abort", () => followers.forEach(({ stop }) => stop()));
  return {
    status,
    /** The follower of the machine that has this session or request. */
    followerOf,
    get: (id: string) => followerOf(id)?.rows().get(id),
    rows: () => [...followers.values()].flatMap(({ rows }) => [...rows().values()].map(({ row }) => row)),
    /** A session that was known before a restart may still be there, until its machine has been heard. */
    mayReturn: (id: string) => followerOf(id)?.hasConnected() === false,
    refused: (): Record<string, number> =>
      Object.fromEntries(
        status().flatMap(({ name, askedAt, problem }) => (problem?.code === REFUSED ? [[name, askedAt]] : [])),
      ),
    start() {
      watchFolder(dirname(file), (name) => (!name || name === basename(file)) && load(), signal);
      load();
    },
  };
}

export type Remotes = ReturnType<typeof createRemotes>;
