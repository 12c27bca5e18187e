import { closeSync, fstatSync, openSync, readSync, watch, type FSWatcher } from "node:fs";

const PIECE_BYTES = 64 * 1024;
/** The most that one read takes from the end of the file, and the longest line that is kept. */
const WINDOW_BYTES = 2 ** 21;
const NEWLINE = 10;

export interface Tail {
  /** Reports what has been appended, now rather than at the next file event. */
  read(): void;
  close(): void;
}

/** Follows the end of a file of lines, which may be huge and may not exist yet. The first lines are its backlog. */
export function tailFile(file: string, onLines: (lines: string[], backlog: boolean) => void): Tail {
  let watcher: FSWatcher | undefined;
  let offset: number | undefined;
  /** The start of an unfinished line; undefined within one whose start was skipped. */
  let partial: Buffer | undefined = Buffer.alloc(0);
  let isClosed = false;

  function readFrom(descriptor: number): string[] {
    const { size } = fstatSync(descriptor);
    if (offset === undefined || size < offset) {
      offset = 0;
      partial = Buffer.alloc(0);
    }
    if (size - offset > WINDOW_BYTES) {
      offset = size - WINDOW_BYTES;
      partial = undefined;
    }
    const lines: string[] = [];
    for (let length = 1; offset < size && length; offset += length) {
      const buffer = Buffer.allocUnsafe(Math.min(PIECE_BYTES, size - offset));
      length = readSync(descriptor, buffer, 0, buffer.length, offset);
      let piece = buffer.subarray(0, length);
      for (let end; (end = piece.indexOf(NEWLINE)) >= 0; piece = piece.subarray(end + 1)) {
        if (partial) lines.push(Buffer.concat([partial, piece.subarray(0, end)]).toString());
        partial = Buffer.alloc(0);
      }
      partial = partial && partial.length < WINDOW_BYTES ? Buffer.concat([partial, piece]) : undefined;
    }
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
