import { once } from "node:events";
import { request, type IncomingMessage } from "node:http";
import { text } from "node:stream/consumers";
import * as z from "zod";
import { withClient } from "../../../shared/client";
import { BeckonError } from "../../../shared/errors";
import { beckonPaths } from "../../../shared/paths";
import { problem } from "../../../shared/actions";
import { parseJson } from "../../../shared/text";
import { AGENT_NAME, type Report } from "../../agents/script";
import { probe, readProcessTable } from "../../system/processes";
import { TERMINAL_VARIABLES } from "../../terminals/index";

const TIME_LIMIT_MS = 3000;

type Options = { id: string; agent: string; title?: string; message?: string; pid?: string };

export async function report(state: string, { pid, ...fields }: Options): Promise<void> {
  if (!fields.id || fields.id.length > 256) throw usage("--id must have 1 to 256 characters");
  if (!AGENT_NAME.test(fields.agent)) throw usage("--agent must be up to 32 letters, digits, dots or dashes");
  const owner = pid === undefined || state === "ended" ? undefined : await findProcess(pid);
  // The script may end long before a jump, so the jump aims at the first process in the script's terminal.
  const ancestors = await readProcessTable().lineage({ pid: process.pid });
  const tty = ancestors.find((each) => each.tty)?.tty;
  const shell = tty ? ancestors.findLast((each) => each.tty === tty) : undefined;

  const { socket } = beckonPaths();
  // Connecting first gives the usual message and exit status if the companion is stopped or hung.
  await withClient(socket, () => post(socket, state, { ...fields, cwd: process.cwd(), process: owner, shell }));
}

const usage = (message: string) => new BeckonError("usage", `${message}.`, "See `beckon report --help`.");

async function findProcess(pid: string) {
  const found = /^[1-9]\d{0,8}$/.test(pid) ? await probe({ pid: Number(pid) }) : "gone";
  if (typeof found === "object") return found;
  throw usage("--pid must be that of a running process");
}

async function post(socketPath: string, state: string, payload: Report): Promise<void> {
  const variables = TERMINAL_VARIABLES.map((name) => `${name}=${process.env[name] ?? ""}`);
  const inLatin1 = variables
    .filter((each) => !/\p{Cc}/u.test(each))
    .map((each) => Buffer.from(each).toString("latin1"));
  const options = { socketPath, method: "POST", path: `/hook/script/${state}`, headers: { "Beckon-Env": inLatin1 } };
  const sent = request({ ...options, signal: AbortSignal.timeout(TIME_LIMIT_MS) });
  const [response] = (await once(sent.end(Buffer.from(JSON.stringify(payload))), "response")) as [IncomingMessage];
  const refusal = z.object({ error: problem }).safeParse(parseJson(await text(response))).data?.error;
  if (refusal) throw BeckonError.from(refusal);
}
