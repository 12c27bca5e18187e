import * as z from "zod";
import { excerpt, fieldsOf } from "../../../shared/text";
import type { Todo } from "../../../shared/work";
import { firstItems, name, text } from "./fields";

const TODO_TOOL = /^(todo_?write|write_todos|update_plan)$/i;
const TODO_LENGTH = 200;

/** Each agent has its own name for the text. */
const item = z.object({ content: text, step: text, description: text, subject: text, status: name });

/** An item that was cancelled is left out. */
export function toTodos(items: unknown): Todo[] | undefined {
  return firstItems(item)
    .safeParse(items)
    .data?.filter(({ status }) => status !== "cancelled")
    .map(({ content, step, subject, description, status = "pending" }) => ({
      text: excerpt(content ?? step ?? subject ?? description ?? "", TODO_LENGTH),
      status,
    }));
}

/** The list that a call writes, if it is of such a tool. */
export function todosIn(tool: string, input: unknown): Todo[] | undefined {
  const { todos, plan } = fieldsOf(input);
  return TODO_TOOL.test(tool) ? toTodos(todos ?? plan) : undefined;
}
