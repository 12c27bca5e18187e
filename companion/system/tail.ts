import { closeSync, fstatSync, openSync, readSync, watch, type FSWatcher } from "node:fs";

/** The most that one read takes from the end of the file, and so the longest line that is reported. */
const WINDOW_BYTES = 2 ** 21;

export interface Tail {
  /** Reports what has been appended, now rather than at the next file event. */
  read(): void;
  close(): void;
}

/** Follows the end of a file of lines, which may be huge and may not exist yet. The first lines are its backlog. */
export function tailFile(file: string, onLines: (lines: string[], backlog: boolean) => void): Tail {
  let watcher: FSWatcher | undefined;
  /** Where the first line begins that has not been reported. An unfinished line is read again with its end. */
  let offset: number | undefined;
  let isClosed = false;

  function readFrom(descriptor: number): string[] {
    const { size } = fstatSync(descriptor);
    if (offset === undefined || size < offset) offset = 0;
    const start = Math.max(offset, size - WINDOW_BYTES);
    const buffer = Buffer.alloc(size - start);
    readSync(descriptor, buffer, { position: start });
    const end = buffer.lastIndexOf("\n");
    if (end < 0) return [];
    const lines = buffer.toString("utf8", 0, end).split("\n");
    // The window may begin in the middle of a line.
    if (start > offset) lines.shift();
    offset = start + end + 1;
    return lines;
  }

  function read() {
    if (isClosed) return;
    const backlog = offset === undefined;
    let descriptor: number | undefined;
    let lines: string[] = [];
    try {
      descriptor = openSync(file, "r");
      lines = readFrom(descriptor);
      watcher ??= watch(file, { persistent: false }, read).on("error", () => {});
    } catch {
      // The file does not exist yet, or the system is out of watches. The caller's next `read` tries again.
    } finally {
      if (descriptor !== undefined) closeSync(descriptor);
    }
    if (lines.length) onLines(lines, backlog);
  }

  return {
    read,
    close() {
      isClosed = true;
      watcher?.close();
    },
  };
}
