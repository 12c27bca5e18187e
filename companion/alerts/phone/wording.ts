import type { Result } from "../../../shared/methods";
import type { Row } from "../../../shared/protocol";
import { excerpt, reveal } from "../../../shared/text";
import { describeReason, projectName } from "../../../shared/wording";
import { showWhole } from "../whole-request";

export interface Push {
  title: string;
  message: string;
  decisions: ("allow" | "deny")[];
}

/** Without a request, the push names only the project and the reason. */
export function wordPush(row: Row, request?: Result<"getRequest">): Push {
  const reason = describeReason(row);
  const project = excerpt(projectName(row) ?? row.agent, 60);
  if (!request?.summary) return { title: reason, message: project, decisions: [] };

  const title = `${reason}: ${project}${row.host ? ` on ${row.host}` : ""}`;
  const whole = showWhole(request);
  const decisions = (["allow", "deny"] as const).filter(
    (decision) => request.offer?.decisions.includes(decision) && (whole || decision === "deny"),
  );
  const start = `${reveal(excerpt(request.summary))}\nIt cannot be shown whole here. Allow it at your desk.`;
  return { title, message: whole ?? start, decisions };
}

/** Says what has happened and not what holds now, since a push cannot change without ringing again. */
export function wordSharedPush(rows: Row[]): Omit<Push, "decisions"> {
  const projects = new Set(rows.map((row) => excerpt(projectName(row) ?? row.agent, 60)));
  return { title: `${rows.length} sessions began to wait`, message: excerpt([...projects].join(", ")) };
}
