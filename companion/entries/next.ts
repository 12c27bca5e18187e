// `beckon next` without the client library, whose schemas take longer to load than the jump takes.
import { dial } from "../../shared/dial";
import { BeckonError, notAnswering, notRunning } from "../../shared/errors";
import { runForCompanion } from "../../shared/osascript";
import { beckonPaths } from "../../shared/paths";
import type { CompanionMessage, Result } from "../../shared/protocol";
import { reportNext } from "../cli/jumped";
import { exitAfter } from "../cli/output";

const OPEN_MS = 3000;
const REPLY_MS = 20_000;

async function next(): Promise<void> {
  const socket = dial(beckonPaths().socket);
  const outcome = new Promise<unknown>((resolve, reject) => {
    const giveUpAfter = (ms: number) => setTimeout(() => reject(notAnswering()), ms).unref();
    const opening = giveUpAfter(OPEN_MS);
    socket.on("error", () => {}).on("close", () => reject(notRunning()));
    socket.on("open", () => {
      clearTimeout(opening);
      giveUpAfter(REPLY_MS);
      socket.send(JSON.stringify({ type: "request", id: 1, method: "next", runsScripts: true }));
    });
    socket.on("message", (data) => {
      const message = JSON.parse(String(data)) as CompanionMessage;
      if (message.type === "script")
        void runForCompanion(message).then((result) => socket.send(JSON.stringify(result)));
      if (message.type !== "reply") return;
      const { result, error } = message;
      if (error) reject(new BeckonError(error.code, error.message, error.remedy));
      else resolve(result);
    });
  });
  reportNext((await outcome.finally(() => socket.terminate())) as Result<"next">);
}

exitAfter(next());
