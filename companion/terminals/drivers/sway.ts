import * as z from "zod";
import { excerpt, parseJson } from "../../../shared/text";
import { run } from "../../system/run";
import { attempt, only, type Bookmark, type Driver, type Spot } from "../driver";
import { hasNoTabs } from "./plain";

const node = z.object({
  id: z.int(),
  pid: z.int().nullish(),
  focused: z.boolean(),
  nodes: z.array(z.unknown()).default([]),
  floating_nodes: z.array(z.unknown()).default([]),
});

type Node = z.infer<typeof node>;

function flatten(tree: unknown): Node[] {
  const found = node.safeParse(tree).data;
  return found ? [found, ...[...found.nodes, ...found.floating_nodes].flatMap(flatten)] : [];
}

/** Any terminal on sway: the window of the nearest ancestor that has one. */
export const sway: Driver = {
  layer: "desktop",
  platform: "linux",
  variables: ["SWAYSOCK"],
  bookmark: ({ SWAYSOCK }) => (SWAYSOCK ? connect(SWAYSOCK).bookmark([]) : undefined),
  async find({ lineage, owner: terminal, env, share }) {
    const { SWAYSOCK, PATH = "" } = (await env()) ?? {};
    if (!SWAYSOCK?.startsWith("/")) return undefined;
    const { list, focus, bookmark } = connect(SWAYSOCK, PATH);
    const nodes = await share(`sway ${SWAYSOCK}`, list);
    const owner = lineage.find(({ pid }) => nodes.some((each) => each.pid === pid));
    if (!owner) return undefined;

    const name = excerpt(owner.command);
    const window = only(nodes.filter(({ pid }) => pid === owner.pid));
    if (!window) return { obstacle: `Beckon cannot tell which window of ${name} it is in` };
    return {
      reach: "window",
      name,
      isWhole: owner === terminal && hasNoTabs(owner.command),
      bookmark: { ...bookmark(nodes), ownId: () => `${window.id}` },
      focus: () => focus(window),
      isInFront: async () => window.focused,
    };
  },
};

function connect(socket: string, PATH = "") {
  const swaymsg = (...args: string[]) => run("swaymsg", ["--socket", socket, ...args], { env: { PATH } });
  const focus = async ({ id }: Node) => attempt(await swaymsg(`[con_id=${id}] focus`));

  async function list(): Promise<Node[]> {
    const tree = await swaymsg("--raw", "--type", "get_tree");
    return tree.ok ? flatten(parseJson(tree.stdout)) : [];
  }

  function spotIn(nodes: Node[]): Spot | undefined {
    const front = nodes.find(({ focused }) => focused);
    return front && { id: `${front.id}`, reach: "window", name: "your window", restore: () => focus(front) };
  }

  const bookmark = (nodes: Node[]): Bookmark => ({
    key: `sway ${socket}`,
    listed: spotIn(nodes),
    read: () => list().then(spotIn),
  });
  return { list, focus, bookmark };
}
