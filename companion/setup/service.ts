import { createHash } from "node:crypto";
import { homedir, userInfo } from "node:os";
import { join } from "node:path";
import { orUndefined } from "../../shared/errors";
import type { Paths } from "../../shared/paths";
import { run, type Outcome } from "../system/run";

/** A login service. It restarts a companion that crashes, but not one that `beckon stop` ended. */
interface Service {
  kind: string;
  file: string;
  content(): Promise<string>;
  isAvailable(): Promise<boolean>;
  /** The user can switch it off while its file stays. */
  isEnabled(): Promise<boolean>;
  /** What the user must do, besides setup, to switch it on again. */
  howToEnable?: string;
  enable(): Promise<unknown>;
  start(): Promise<Outcome>;
  disable(): Promise<unknown>;
}

export const loginService = (paths: Paths): Service => (process.platform === "darwin" ? launchd : systemd)(paths);

/** Service names are per account, so any other home than the account's usual one gets a name of its own. */
function serviceName({ home }: Paths): string {
  // An account with no entry in the password file has no usual home.
  const isUsual = home === orUndefined(() => join(userInfo().homedir, ".beckon"));
  return isUsual ? "beckon" : `beckon-${createHash("sha256").update(home).digest("hex").slice(0, 8)}`;
}

function launchd(paths: Paths): Service {
  const label = `local.${serviceName(paths)}`;
  const file = join(homedir(), "Library", "LaunchAgents", `${label}.plist`);
  const domain = `gui/${process.getuid?.()}`;
  const launchctl = (...args: string[]) => run("launchctl", args, { timeoutMs: 15_000 });
  return {
    kind: "launchd agent",
    file,
    // The library takes 20 ms to load, which no other command should pay.
    content: async () =>
      (await import("plist")).build({
        Label: label,
        ProgramArguments: [paths.launcher, "serve"],
        RunAtLoad: true,
        KeepAlive: { SuccessfulExit: false },
        StandardErrorPath: paths.log,
        ProcessType: "Interactive",
      }),
    isAvailable: async () => (await launchctl("print", domain)).ok,
    isEnabled: async () => (await launchctl("print", `${domain}/${label}`)).ok,
    howToEnable: "Allow it in System Settings > General > Login Items.",
    enable: () => launchctl("enable", `${domain}/${label}`),
    async start() {
      const kicked = await launchctl("kickstart", `${domain}/${label}`);
      return kicked.ok ? kicked : launchctl("bootstrap", domain, file);
    },
    disable: () => launchctl("bootout", `${domain}/${label}`),
  };
}

function systemd(paths: Paths): Service {
  const unit = `${serviceName(paths)}.service`;
  const systemctl = (...args: string[]) => run("systemctl", ["--user", ...args], { timeoutMs: 15_000 });
  const quoted = `"${paths.launcher.replace(/["\\]/g, "\\$&").replace(/[%$]/g, "$&$&")}"`;
  return {
    kind: "systemd user unit",
    file: join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "systemd", "user", unit),
    content: async () => `[Unit]
Description=Beckon companion
# The default of 10 s would let one that always fails be restarted for ever.
StartLimitIntervalSec=30

[Service]
ExecStart=/bin/sh ${quoted} serve
StandardError=append:${paths.log.replaceAll("%", "%%")}
Restart=on-failure
RestartSec=2
# A terminal that Beckon has opened must outlive the companion.
KillMode=process

[Install]
WantedBy=default.target
`,
    isAvailable: async () => (await systemctl("show-environment")).ok,
    isEnabled: async () => (await systemctl("is-enabled", unit)).ok,
    // Enabling also makes systemd read the file again.
    enable: () => systemctl("enable", unit),
    start: () => systemctl("start", unit),
    disable: () => systemctl("disable", "--now", unit),
  };
}
