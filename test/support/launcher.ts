import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { shellCommand } from "../../shared/text";
import { read, ROOT, write } from "./sandbox";

/** The real launcher over this checkout's build, which is quicker than a setup. Returns its path. */
export function writeLauncher({ paths }) {
  const template = read(join(ROOT, "assets/launcher.sh"));
  write(
    paths.launcher,
    template.replace("@HOME@", shellCommand(paths.home)).replace("@NODE@", shellCommand(process.execPath)),
    0o700,
  );
  mkdirSync(paths.app);
  symlinkSync(join(ROOT, "dist"), join(paths.app, "dist"));
  return paths.launcher;
}
