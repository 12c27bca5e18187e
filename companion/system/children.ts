import { spawn, type ChildProcess } from "node:child_process";

const running = new Set<ChildProcess>();
process.once("exit", () => running.forEach((child) => child.kill("SIGKILL")));

/** Kills the child if it is still running when this process exits. */
export function endOnExit<Child extends ChildProcess>(child: Child): Child {
  if (child.pid) running.add(child.once("exit", () => running.delete(child)));
  return child;
}

/**
 * Kills a child's whole process group when this process exits. A watcher shell waits for a pipe from this process
 * to close, so the group is also killed when this process crashes or is killed.
 */
export function endGroupOnExit(child: ChildProcess): void {
  if (!child.pid) return;
  const script = /* sh */ 'read -r _; kill -s KILL -- "-$0"';
  const watcher = spawn("/bin/sh", ["-c", script, `${child.pid}`], {
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  watcher.on("error", () => {});
  child.once("exit", () => watcher.kill("SIGKILL"));
}
