export interface ProcessInfo {
  pid: number;
  parent: number;
  /** Differs between any two processes that have had this pid. */
  start: string;
  /** On Linux, the start time in clock ticks since boot. */
  startTicks?: string;
  startedAt?: number;
  /** On macOS its first argument, which is a path only if it was started by one. On Linux its executable's name. */
  command: string;
  tty?: string;
  /** Stopped by a signal, as with Ctrl-Z. */
  isStopped?: boolean;
  /** Whether the process is in its terminal's foreground, unlike a job started with `&`. Only `ps` reports this. */
  isInForeground?: boolean;
}

/** "unknown" means that the probe failed, and the process may well be alive. */
export type Probe = ProcessInfo | "gone" | "unknown";

/** What a process has open. */
export interface OpenFiles {
  executable?: string;
  cwd?: string;
  /** The names of its standard input and output. */
  input?: string;
  output?: string;
  /** The paths of the Unix sockets that it serves. */
  sockets: string[];
  /** The TCP ports that it listens on. */
  ports: number[];
  /** The port at each end of its TCP connections. */
  connections: { local: number; peer: number }[];
}

/** One operating system's way of telling about processes. */
export interface ProcessSource {
  /** Whether a probe is cheap enough to repeat every second. */
  isCheap: boolean;
  /** Whether an argument that holds a space comes back as several, so that a prompt looks like a command line. */
  splitsArguments: boolean;
  read(pids?: number[]): {
    probe(pid: number): Promise<Probe>;
    /** The processes whose name fits. Undefined if the table cannot be read. */
    find(name: RegExp): Promise<ProcessInfo[] | undefined>;
    /** The pids of the children that a process's main thread started, if the system lists them by themselves. */
    childPids?(pid: number): number[] | undefined;
    args(pid: number): Promise<string[]>;
  };
  /** Undefined if unreadable. macOS hides the environment of Apple's own programs, such as shells and `ssh`. */
  environment(pid: number): Promise<Record<string, string> | undefined>;
  openFiles(pid: number): Promise<OpenFiles>;
}
