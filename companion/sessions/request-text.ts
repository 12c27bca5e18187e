import type { RequestPart } from "../../shared/methods";
import { excerpt } from "../../shared/text";
import type { Request } from "./evidence";

const ORDER = ["warning", "command", "path", "patch", "change"];
const rankOf = ({ role = "" }: RequestPart) => (ORDER.includes(role) ? ORDER.indexOf(role) : ORDER.length);

/** A request as it is shown: what would be run, or which file would change, comes first, and a path inside the project is relative. */
export function arranged(request: Request, project?: string): Request {
  if (!request.parts) return request;
  const inside = `${project}/`;
  const relative = (path: string) =>
    project && path.startsWith(inside) && path[inside.length] !== "/" ? path.slice(inside.length) : path;
  const parts = request.parts
    .map((part) => (part.role === "path" ? { ...part, text: relative(part.text) } : part))
    .sort((a, b) => rankOf(a) - rankOf(b));

  // A command is shown as it was written, whatever paths it holds, and a warning stays in the summary.
  const [first] = parts;
  const path =
    first?.role === "command" || first?.role === "warning" ? undefined : parts.find(({ role }) => role === "path");
  const summary = first?.role === "patch" ? request.summary?.replaceAll(` ${inside}`, " ") : request.summary;
  return { ...request, parts, summary: path && request.tool ? excerpt(`${request.tool}: ${path.text}`) : summary };
}
