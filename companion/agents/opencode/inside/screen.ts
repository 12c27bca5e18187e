// What the terminals of OpenCode 1 and 2 have in common.
import { setTimeout as sleep } from "node:timers/promises";
import { Refused } from "../../kit/take-orders";
import type { TerminalView } from "../reports";
import { createLink, type Orders } from "../../kit/link";

/** No event tells of a move to another conversation. */
const LOOK_MS = 250;
/** An input box is blank for a frame or two after it has appeared. */
const DRAW_MS = 1000;

interface Drawn {
  visible?: boolean;
  traits?: { role?: string };
  plainText?: string;
  parent: Drawn;
  getChildren(): Drawn[];
}

export interface Renderer {
  root: Drawn;
}

/** OpenCode calls a mode an agent. */
export interface Mode {
  name: string;
  mode: string;
  hidden?: boolean;
}

export type Look = () => Omit<TerminalView, "listener">;

/** Tells Beckon what `look` returns whenever that changes, and takes `orders`, until `signal` aborts. */
export function connectTerminal(look: Look, orders: Orders, signal: AbortSignal): void {
  let told: string | undefined;

  const link = createLink("opencode", () => (told = undefined));

  async function tell() {
    // The companion takes a conversation that no terminal has for closed, so a new one must hear at once.
    link.greetIfNew();
    const view = look();
    if (JSON.stringify(view) === told) return;
    told = JSON.stringify(view);
    await link.send("terminal.shows", view);
  }

  const timer = setInterval(() => tell().catch(() => {}), LOOK_MS).unref();
  signal.addEventListener("abort", () => clearInterval(timer));
  link.connect(orders, signal);
}

function inputBoxesIn(node: Drawn): Drawn[] {
  if (node.visible === false) return [];
  return node.traits?.role === "prompt" ? [node] : node.getChildren().flatMap(inputBoxesIn);
}

const textsIn = (node: Drawn): string[] =>
  node.plainText === undefined ? node.getChildren().flatMap(textsIn) : [node.plainText];

/** The labels under the input box: the mode's, then the model's. No call gives the mode that a typed prompt would run in. */
export async function drawnLabels(renderer: Renderer): Promise<[mode: string, ...rest: string[]]> {
  for (const deadline = Date.now() + DRAW_MS; Date.now() < deadline; await sleep(20)) {
    const [box, another] = inputBoxesIn(renderer.root);
    if (!box || another) continue;
    const siblings = box.parent.getChildren();
    const [mode, ...rest] = siblings.slice(siblings.indexOf(box) + 1).flatMap(textsIn);
    if (mode) return [mode, ...rest];
  }
  throw new Refused("unknown-mode");
}

/** The mode that a label names. In shell mode, the label names none. */
export function modeLabelled<Each extends Mode>(label: string, modes: Each[]): Each {
  const isNamed = ({ name, mode, hidden }: Mode) =>
    name.toLowerCase() === label.toLowerCase() && mode !== "subagent" && !hidden;
  const [mode, another] = modes.filter(isNamed);
  if (!mode || another) throw new Refused("unknown-mode");
  return mode;
}
