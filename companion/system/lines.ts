import { BeckonError } from "../../shared/errors";

const NEWLINE = 10;

/** The lines of an untrusted stream. Throws at one that is longer than `maxBytes`: Node's readline has no such limit. */
export async function* readLines(stream: AsyncIterable<Uint8Array>, maxBytes: number): AsyncGenerator<string> {
  let pieces: Uint8Array[] = [];
  let size = 0;

  function keep(piece: Uint8Array) {
    pieces.push(piece);
    size += piece.length;
    if (size > maxBytes) throw new BeckonError("too-large", `A line is longer than ${maxBytes} bytes.`, "Send less.");
  }

  for await (let chunk of stream) {
    for (let end; (end = chunk.indexOf(NEWLINE)) >= 0; chunk = chunk.subarray(end + 1)) {
      keep(chunk.subarray(0, end));
      yield Buffer.concat(pieces).toString();
      pieces = [];
      size = 0;
    }
    keep(chunk);
  }
  if (size) yield Buffer.concat(pieces).toString();
}
