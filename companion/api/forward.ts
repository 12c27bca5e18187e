import { methods, type Method, type Params, type Result } from "../../shared/methods";
import { fieldsOf } from "../../shared/text";
import type { SessionDirectory } from "../feed/directory";
import { adopt, sanitizeRemote } from "../remotes/mirror";
import type { RunScript } from "../terminals/automation";
import type { Checked, Handlers } from "./handlers";
import { findEnded, findRow } from "./lookup";

const ONLY_READS: Method[] = ["show", "showEnded", "explain", "diff", "worktree"];
const TAKES_ENDED: Method[] = ["markSeen", "markUnseen", "showEnded", "diff", "withdraw", "worktree", "removeWorktree"];

/** Returns a function that runs a method here, or on the machine that has the method's session or request. */
export function route<Own extends Method>(handlers: Handlers<Own>, directory: SessionDirectory) {
  return async <M extends Own>(method: M, params: Checked<M>, inClient?: RunScript): Promise<Result<M>> => {
    const { scope } = methods[method];
    if (scope === "machine") return handlers[method](params, inClient);
    const named = String(fieldsOf(params)[scope]);
    const toAct = !ONLY_READS.includes(method) || fieldsOf(params).toAct === true;
    const ended = TAKES_ENDED.includes(method) && !directory.get(named) ? findEnded(directory, named) : undefined;
    const id = scope === "session" ? (ended ?? findRow(directory, named, toAct)).id : named;
    const origin = directory.originOf(id);
    const resolved = { ...params, [scope]: origin?.id ?? id };
    if (!origin) return handlers[method](resolved, inClient);

    const ask = () => origin.machine.request(method, resolved as Params<M>);
    const translate = TRANSLATIONS[method] as Translation<M> | undefined;
    return translate ? translate(ask, id, directory) : sanitizeRemote(await ask());
  };
}

type Translation<M extends Method> = (
  ask: () => Promise<Result<M>>,
  id: string,
  directory: SessionDirectory,
) => Promise<Result<M>>;

/** The results that hold another machine's ids or times, which must be put in this machine's terms. */
const TRANSLATIONS: { [M in Method]?: Translation<M> } = {
  async explain(ask, id, directory) {
    const session = findRow(directory, id);
    const lost = `The link to ${session.host} is down, so this state may be out of date.`;
    if (!directory.originOf(id)?.machine.status().connected) return { session, because: lost, evidence: [] };
    // The remote pid is left out: on this machine it would name another process.
    const { because, evidence } = await ask();
    const offset = directory.get(id)?.clockOffset ?? 0;
    const latest = evidence.slice(-100).map((each) => ({ ...each, at: each.at + offset }));
    return { session, ...sanitizeRemote({ because, evidence: latest }) };
  },

  async show(ask, id, directory) {
    // The texts stay whole. Clients spell out their control characters.
    const { prompt, reply, said, earlier, outbox, ...rest } = await ask();
    const { session, ...others } = sanitizeRemote(rest);
    const { remote } = directory.originOf(id)?.machine ?? {};
    const clockOffset = directory.get(id)?.clockOffset ?? 0;
    const row = remote ? adopt(remote, session, clockOffset) : findRow(directory, id);
    return { ...others, session: row, prompt, reply, said, earlier, outbox };
  },

  async showEnded(ask, id, directory) {
    const { session, ...texts } = await ask();
    return { ...texts, session: findEnded(directory, id) ?? sanitizeRemote(session) };
  },

  // A patch must stay as it is to apply.
  diff: (ask) => ask(),

  async getRequest(ask, id) {
    // The text that the user approves is not cut or cleaned here. Clients spell out its hidden characters.
    const { parts, offer, ...rest } = await ask();
    const labelled = parts.map(({ text, ...others }) => ({ ...sanitizeRemote(others), text }));
    return { ...sanitizeRemote(rest), id, offer, parts: labelled };
  },
};
