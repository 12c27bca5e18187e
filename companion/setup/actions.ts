import type { Change } from "../../shared/steps";
import { withClient } from "../../shared/client";
import type { Applied } from "../../shared/manage";
import type { Paths } from "../../shared/paths";
import { describeJump } from "../../shared/wording";
import { addExtra, describeExtra, findExtra } from "../agents/install/installer";
import { tilde } from "../system/files";
import { installApp, removeApp } from "./app";
import { installService, leaveLogin, removeService, restart, shutDown } from "./companion-process";
import { addHooks, hasHooks, removeHooks, targetOf } from "./connections";
import { addToEditor, labelOf, outdatedEditors, removeFromEditor } from "./editors";
import { describeConnecting, describeLinks } from "./managed-folders";
import { askForBanners } from "./notifications";
import { createLink, removeLink } from "./path-link";
import { connectPhone, turnOffPhone } from "./phone";
import { importExtension, needsDownload } from "./raycast";
import { installOn } from "./remote-install";
import { askedFor, findRemote, followRemote, replaceRemote, tryAndFollow } from "./remotes";
import { loginService } from "./service";

/** What an action does, in words, and the work itself, which may return a remark for the user. */
type Meaning = [does: string, run: () => Said | Promise<Said>];
type Said = string | Pick<Applied, "remark" | "snippet" | "leftToDo"> | void;

/** For work whose result is not for the user. */
function withNoRemark(does: string, work: () => Promise<unknown>): Meaning {
  async function run() {
    await work();
  }
  return [does, run];
}

export async function meaningOf(action: Change, paths: Paths): Promise<Meaning> {
  const home = tilde(paths.home);
  switch (action.name) {
    case "install-app":
      return [`Install Beckon in ${home}`, () => installApp(paths)];
    case "repair-app":
      return withNoRemark(`Install Beckon in ${home}, and restart it`, async () => {
        installApp(paths);
        await restart(paths);
        for (const editor of await outdatedEditors(paths)) await addToEditor(paths, editor);
      });
    case "remove-app":
      return [
        `Remove ${action.purge ? "all of Beckon's files" : "the app"} from ${home}`,
        () => removeApp(paths, action.purge),
      ];

    case "install-service": {
      const { isAvailable, kind, file } = loginService(paths);
      const does = (await isAvailable())
        ? `Start Beckon now and at each login, as a ${kind} (${tilde(file)})`
        : "Start Beckon in the background (there is no service manager to start it at login)";
      return [does, () => installService(paths)];
    }
    case "remove-service":
      return ["Stop Beckon and remove its login service", () => removeService(paths)];
    case "leave-login":
      return [`Remove the login service (${tilde(loginService(paths).file)})`, () => leaveLogin(paths)];
    case "stop":
      return withNoRemark("Stop Beckon", () => shutDown(paths));
    // A start also restarts, since a companion that seems to be down may be hung.
    case "start":
      return ["Start Beckon in the background", () => restart(paths)];
    case "restart":
      return ["Restart Beckon", () => restart(paths)];

    case "connect": {
      const target = targetOf(paths, action);
      const run = () => ({ remark: addHooks(paths, action) ?? undefined, leftToDo: target.plan.afterInstall });
      return [describeConnecting(target), run];
    }
    case "add-extra": {
      const target = targetOf(paths, action);
      const extra = findExtra(target, action.extra);
      if (!extra) return ["", () => {}];
      const does = describeExtra(extra, target);
      return [does ? does + describeLinks([extra.edit(target).file]) : "", () => addExtra(extra, target)];
    }
    case "disconnect":
    case "remove-hooks": {
      const isForGood = action.name === "disconnect";
      const verb = isForGood && !hasHooks(paths, action) ? "Leave out" : "Remove the hooks from";
      const does = `${verb} ${targetOf(paths, action).label} in ${tilde(action.folder)}`;
      return [does, () => removeHooks(paths, action, isForGood)];
    }

    case "add-to-editor": {
      const does = `Install Beckon's extension in ${labelOf(action.editor)}, to jump to its terminals`;
      return [does, () => addToEditor(paths, action.editor)];
    }
    case "remove-from-editor":
      return [`Remove Beckon's extension from ${labelOf(action.editor)}`, () => removeFromEditor(paths, action.editor)];

    case "link":
      return [`Link ${tilde(action.link)}, to put \`beckon\` on your PATH`, () => createLink(action.link, paths)];
    case "unlink":
      return [`Remove the link ${tilde(action.link)}`, () => removeLink(action.link, paths)];
    case "allow-banners":
      return ["Ask macOS to allow banners", async () => ({ leftToDo: await askForBanners(paths) })];
    case "import-extension": {
      const build = needsDownload() ? "Fetch Raycast's build tool with npm, build" : "Build";
      const run = async () => `It was handed to ${await importExtension(action.raycast, paths)}.`;
      return [`${build} the extension and hand it to Raycast`, run];
    }

    case "add-remote": {
      const { remote: name, install } = action;
      const does = install ? `Install Beckon on ${name}, and follow it` : `Follow ${name}`;
      return [does, () => tryAndFollow(paths, { name }, install ? installOn : undefined)];
    }
    case "remove-remote":
      return [`Stop following ${action.remote}`, () => replaceRemote(paths, findRemote(paths, action.remote).name)];
    case "retry-remote":
    case "update-remote": {
      const remote = askedFor(findRemote(paths, action.remote));
      const follow = () => followRemote(paths, remote);
      if (action.name === "retry-remote") return [`Connect to ${remote.name} again`, follow];
      return [`Copy this Beckon to ${remote.name}, and run its setup there`, () => installOn(remote).then(follow)];
    }
    case "set-up-phone":
      return withNoRemark("Send a test push", () => connectPhone(paths, action));
    case "turn-off-phone":
      return ["Forget the phone's topic and token", () => turnOffPhone(paths)];
    case "resume-alerts":
      return withNoRemark("End the pause of alerts", () =>
        withClient(paths.socket, ({ request }) => request("pause", { seconds: 0 })),
      );
    case "open-session": {
      const open = () => withClient(paths.socket, ({ request }) => request("open", { session: action.session }));
      return ["Attach the session in a new terminal", async () => describeJump(await open(), "the session")];
    }
  }
}
