// The part of Claude Code's API for mods that Beckon uses. `claude --plugin-dir <mod>` writes out the whole.

/** What a handler is given as `$`. Claude Code reads a mod's source for its calls, so write each as `$.noun.verb()`. */
export interface Host {
  clock: { after(ms: number, run: () => unknown): void };
  env: { get(name: string): Promise<string | undefined> };
  http: {
    fetch(
      url: string,
      options: { socketPath: string; method: "POST"; body: string; timeoutMs?: number },
    ): Promise<{ ok: boolean; text: string }>;
  };
  process: { hookEnv(): Promise<Record<string, string | undefined>> };
  prompt: { submit(prompt: { text: string; asUser: true; wait?: false }): Promise<{ drop?: string } | undefined> };
  session: { id(): Promise<string>; model(): Promise<string>; usage(): Promise<unknown> };
  state: { get(name: Watched): Promise<{ value?: string } | undefined> };
  turn: { abort(turn: { turnId: string }): Promise<void> };
}

type Watched = { plugin: "engine"; key: "mode" | "focus" };

export interface ToolCheck {
  tool: string;
  input: unknown;
  tool_use_id?: string;
  agentId?: string;
}

/** Of the results of the Agent tool, only one that tells of a new teammate is read. */
export interface AgentResult {
  status?: string;
  name?: string;
  tmux_pane_id?: string;
}

interface Block {
  type: string;
  text?: string;
  tool_use_id?: string;
  is_error?: boolean;
}

interface Events {
  "plugin.register": { name: string; provides?: { hooks: { event: string; matcher?: string }[] } };
  "session.start": { isInteractive: boolean };
  "session.append": { origin?: { name?: string }; message: { name?: string; content: Block[] } };
  "session.measure": object;
  "state.set": object;
  "turn.start": { turnId: string; agentId?: string; text?: string };
  "turn.complete": { turnId: string; agentId?: string };
  "tool.check": ToolCheck;
  "tool.call": { tool_use_id: string };
  "tool.run": { tool_use_id: string };
  "ui.render": { props: { tool_use_id: string } };
  "classic.UserPromptSubmit": { prompt: string; session_id: string };
}

/** The results that the mod reads or makes. It passes the others on unread. */
interface Results {
  "tool.check": { decision: "allow" | "ask" | "deny" };
  "tool.call": { result?: AgentResult; deny?: string } | undefined;
  "classic.UserPromptSubmit": { block?: string };
}

type Result<Name> = Promise<Name extends keyof Results ? Results[Name] : unknown>;

type Handler<Name extends keyof Events> = (
  $: Host,
  event: Events[Name],
  next: { (event: Events[Name]): Result<Name>; signal: AbortSignal },
) => Result<Name>;

type Matcher = { door: string } | { tool: string | string[]; agentId?: RegExp } | { component: string } | Watched;

export interface On {
  <Name extends keyof Events>(name: Name, handler: Handler<Name>): void;
  <Name extends keyof Events>(name: Name, only: Matcher, handler: Handler<Name>): void;
}
