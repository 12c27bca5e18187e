// What the terminals of OpenCode 1 and 2 have in common.
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { companionId, listen, Refusal, runHook } from "./link.js";

/** No event tells of a move to another conversation. */
const LOOK_MS = 250;
/** An input box is blank for a frame or two after it has appeared. */
const DRAW_MS = 1000;

/** Tells Beckon what `look` returns whenever that changes, and takes `orders`, until `signal` aborts. */
export function connectTerminal({ look, orders, signal }) {
  const listener = randomUUID();
  let told = "";
  let queue = Promise.resolve();

  async function tell() {
    const companion = companionId();
    const body = JSON.stringify({ ...look(), listener });
    if (companion && told !== companion + body) queue = queue.then(() => runHook("terminal.shows", body));
    told = companion + body;
  }

  const timer = setInterval(() => tell().catch(() => {}), LOOK_MS).unref();
  signal.addEventListener("abort", () => clearInterval(timer));
  void listen(listener, orders, signal);
}

function inputBoxesIn(node) {
  if (node.visible === false) return [];
  return node.traits?.role === "prompt" ? [node] : node.getChildren().flatMap(inputBoxesIn);
}

const textsIn = (node) => (node.plainText === undefined ? node.getChildren().flatMap(textsIn) : [node.plainText]);

/** The labels under the input box: the mode's, then the model's. No call gives the mode that a typed prompt would run in. */
export async function drawnLabels(renderer) {
  for (const deadline = Date.now() + DRAW_MS; Date.now() < deadline; await sleep(20)) {
    const [box, another] = inputBoxesIn(renderer.root);
    const siblings = box && !another ? box.parent.getChildren() : [];
    const labels = siblings.slice(siblings.indexOf(box) + 1).flatMap(textsIn);
    if (labels[0]) return labels;
  }
  throw new Refusal("unknown-mode");
}

/** The one of OpenCode's agents that a label names. In shell mode, the label names none. */
export function agentLabelled(label, agents) {
  const isNamed = ({ name, mode, hidden }) =>
    name.toLowerCase() === label.toLowerCase() && mode !== "subagent" && !hidden;
  const [agent, another] = agents.filter(isNamed);
  if (!agent || another) throw new Refusal("unknown-mode");
  return agent;
}
