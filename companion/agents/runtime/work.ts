import type { Step, Todo } from "../../../shared/work";
import { taskOf } from "../../sessions/session";
import type { Tool } from "../events";
import { summariseTool } from "../kit/describe";
import type { Surroundings } from "./source";

const KEPT_STEPS = 8;

/** Keeps what one row's task has done so far: its last steps, and its todo list. */
export function trackWork({ sessions, annotate }: Surroundings, session: string) {
  let steps: (Step & { call: string })[] = [];
  let todos: Todo[] = [];
  let task: number | undefined;

  function noteTodos(list: Todo[]) {
    todos = list;
    const done = list.filter(({ status }) => status === "completed").length;
    annotate(session, { progress: list.length ? { done, total: list.length } : undefined });
  }

  /** A list that is unfinished may well be carried on by the next task. */
  function followTask() {
    const current = taskOf(sessions.get(session));
    if (current === task) return;
    task = current;
    steps = [];
    if (todos.length && todos.every(({ status }) => status === "completed")) noteTodos([]);
  }

  /** A path in the session's folder is shown from there, as in a request. */
  function summarise({ name, summary, files: [file, another] }: Tool): string {
    const inside = `${sessions.get(session)?.facts.cwd}/`;
    return file?.startsWith(inside) && !another ? summariseTool(name, {}, file.slice(inside.length)) : summary;
  }

  return {
    followTask,
    noteTodos,

    /** `ok` is given at the call's end, which may be all that is heard of it. Writing a todo list is no step. */
    noteCall(call: string, tool: Tool, owner: string | undefined, ok?: boolean) {
      followTask();
      if (tool.todos && !owner) noteTodos(tool.todos);
      if (tool.todos) return;
      const known = ok === undefined ? undefined : steps.findLast((step) => step.call === call);
      if (known) known.ok ??= ok;
      else steps = [...steps.slice(1 - KEPT_STEPS), { call, kind: tool.kind, summary: summarise(tool), ok }];
    },

    steps: (): Step[] => steps.map(({ kind, summary, ok }) => ({ kind, summary, ok })),
    todos: () => todos,
  };
}

export type Work = ReturnType<typeof trackWork>;
