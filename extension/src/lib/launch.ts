import { launchCommand, LaunchType } from "@raycast/api";
import type { Ended, Row } from "../../../shared/protocol";

export const launch = async (name: string, context?: Record<string, string | undefined>) =>
  launchCommand({ name, type: LaunchType.UserInitiated, context });

export const openList = (at?: Pick<Row, "id">) => launch("show-waiting-agents", at && { session: at.id });

export const startSession = (like?: Row | Ended) =>
  launch("new-agent-session", like && { folder: like.cwd, agent: like.agent });
