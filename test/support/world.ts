import { basename, dirname } from "node:path";

/** Files in memory. As with real ones, a watcher hears of a change a moment after it. */
function fakeFiles() {
  const texts = new Map();
  const listeners = new Set();

  function write(file, content) {
    if (content === undefined) texts.delete(file);
    else texts.set(file, typeof content === "string" ? content : JSON.stringify(content));
    for (const listener of listeners) queueMicrotask(() => listeners.has(listener) && listener(file));
  }

  function tail(file, onLines) {
    let offset;
    function read() {
      const text = texts.get(file);
      if (text === undefined) return;
      const isBacklog = offset === undefined;
      const lines = text
        .slice(offset > text.length ? 0 : offset)
        .split("\n")
        .slice(0, -1);
      offset = text.length;
      // The real reader skips a line of more than 2 MB.
      const kept = lines.filter(({ length }) => length < 2 ** 21);
      if (kept.length) onLines(kept, isBacklog);
    }
    const listener = (changed) => changed === file && offset !== undefined && read();
    listeners.add(listener);
    return { read, close: () => listeners.delete(listener) };
  }

  function watch(folder, onChange, signal) {
    const listener = (file) => dirname(file) === folder && onChange(basename(file));
    listeners.add(listener);
    signal.addEventListener("abort", () => listeners.delete(listener));
  }

  function list(folder) {
    const inside = [...texts.keys()].filter((file) => file.startsWith(`${folder}/`));
    return [...new Set(inside.map((file) => file.slice(folder.length + 1).split("/")[0]))];
  }

  return {
    read: (file) => texts.get(file),
    sizeOf: (file) => texts.get(file)?.length,
    list,
    realPaths: async (files) => files,
    tail,
    watch,
    /** With no content, the file is deleted. */
    write,
    appendLine: (file, value) => write(file, `${texts.get(file) ?? ""}${JSON.stringify(value)}\n`),
  };
}

function fakeProcesses() {
  const table = new Map();
  /** The pid of each process whose arguments have been read, which on macOS starts a program. */
  const lookUps = [];
  const searches = [];
  const reading = {
    probe: async (pid) => table.get(pid) ?? "gone",
    async find(name) {
      searches.push(name);
      return [...table.values()].filter(({ command }) => name.test(command));
    },
    async args(pid) {
      lookUps.push(pid);
      return table.get(pid)?.args ?? [];
    },
  };
  return {
    isCheap: true,
    splitsArguments: false,
    read: () => reading,
    exists: (pid) => table.has(pid),
    environment: async (pid) => table.get(pid)?.env,
    openFiles: async (pid) => ({ sockets: [], ports: [], connections: [], ...table.get(pid)?.files }),
    lookUps,
    searches,
    /** Starts a process, or changes one. `files` is what it has open. */
    run(pid, { args = "agent", tty = table.get(pid)?.tty ?? true, ...more } = {}) {
      const words = args.split(" ");
      const device = tty === true ? `/dev/pts/${pid}` : tty || undefined;
      const parent = table.get(pid)?.parent ?? 1;
      table.set(pid, { pid, parent, start: "0", command: basename(words[0]), args: words, tty: device, ...more });
    },
    kill: (pid) => table.delete(pid),
  };
}

/** Processes, panes and files that a test sets up. `panes` has each tmux pane's `title` and `text`, by its pid. */
export function fakeWorld(clock) {
  const world = {
    files: fakeFiles(),
    processes: fakeProcesses(),
    isInRawMode: async () => false,
    /** By a socket's path, a function that is given a client's `onText`, and returns that client's connection. */
    servers: new Map(),
    connectTo: async (path, onText) => world.servers.get(path)?.(onText),
    panes: new Map(),
    /** When the panes were listed, and when a pane's text was read. */
    listings: [],
    readings: [],
    /** Stands for the run of tmux that lists the panes. A test may replace it with one that fails or is slow. */
    listPanes: async () => world.panes,
    createScreenReader: (cue) => async (terminals) => {
      world.listings.push(clock.now());
      const panes = await world.listPanes();
      const pids = terminals.map(({ process }) => process?.pid).filter((pid) => panes.has(pid));
      return new Map(pids.map((pid) => [pid, screenOf(cue, panes.get(pid))]));
    },
  };

  function screenOf(cue, pane) {
    const cueLine = (pane.text ?? "").split("\n").findIndex((line) => cue && new RegExp(cue).test(line)) + 1;
    async function text() {
      world.readings.push(clock.now());
      return pane.text;
    }
    return { title: pane.title ?? "", cueLine: cueLine || undefined, text };
  }
  return world;
}
