import { BeckonError, type Remedy } from "../../shared/errors";
import { excerpt } from "../../shared/text";
import { localNetworkHint } from "../system/mac-apps";
import type { Remote } from "./list";

export const REFUSED = "remote-refused";
export const LOST = "remote-lost";
export const DUPLICATE = "remote-duplicate";

const LOGIN_FAILED = /.*(Permission denied \(|Too many authentication failures|Host key verification failed).*/;

/** Why the link's command ended, judging by its exit status and its standard error. */
export function explainExit(remote: Remote, { status, stderr }: { status: number | null; stderr: string }) {
  const { name } = remote;
  const login = LOGIN_FAILED.exec(stderr)?.[0];
  if (login) return refusedLogin(name, login);
  if (status === 127) return new BeckonError("remote-missing", `Beckon is not installed on ${name}.`, install(remote));
  const lines = stderr.split("\n").filter((line) => line.trim());
  // Status 255 is ssh's own failure, in one line. Beckon fails with two: a message and a remedy.
  return lostLink(name, lines.slice(status === 255 ? -1 : -2).join(" ") || "the connection ended");
}

export const refusedLogin = (name: string, cause = "") =>
  new BeckonError(REFUSED, `The login to ${name} was refused${cause && `: ${sentence(cause)}`}.`, {
    advice: `Make \`ssh -o BatchMode=yes ${name} true\` work, with \`ssh-add\` or by accepting its host key.`,
    action: { name: "retry-remote", remote: name },
  });

export const mismatch = (remote: Remote, fault: string) =>
  new BeckonError("remote-mismatch", `The Beckon on ${remote.name} ${fault}.`, install(remote));

export const lostLink = (name: string, cause: string) =>
  new BeckonError(LOST, `There is no link to ${name}: ${sentence(cause)}.`, {
    advice: `Check that the machine is up.${localNetworkHint(cause)}`,
    action: { name: "retry-remote", remote: name },
  });

export const duplicate = (name: string, twin: string) =>
  new BeckonError(
    DUPLICATE,
    `${name} is the same Beckon as ${twin}.`,
    "Its sessions would count twice, so follow it under one name.",
  );

const install = ({ name, command }: Pick<Remote, "name" | "command">): Remedy =>
  command ? "Install this release of Beckon there." : { action: { name: "update-remote", remote: name } };

const sentence = (text: string) => excerpt(text, 200).replace(/\.$/, "");
