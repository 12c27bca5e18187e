import { findProgram } from "../../companion/system/run";

/** What a Mac does not have, or where Beckon would not use it. */
const LINUX_ONLY = /^(Xvfb|sway|systemd-analyze|nsenter|a mount namespace)$/;

/** A suite that needs system programs. Without them it is skipped by name, or with BECKON_TEST_NO_SKIPS it fails. */
export function describeWith(programs, name, suite) {
  if (process.platform === "darwin" && programs.some((program) => LINUX_ONLY.test(program)))
    return describe.skip(name, suite);
  const missing = programs.filter((program) => !findProgram(program)).join(", ");
  if (!missing) return describe(name, suite);
  if (process.env.BECKON_TEST_NO_SKIPS) {
    return test(name, () => {
      throw new Error(`This suite needs ${missing}.`);
    });
  }
  process.stderr.write(`Skipped "${name}": it needs ${missing}.\n`);
  return describe.skip(name, suite);
}

export const describeOnLinux = process.platform === "darwin" ? (_, ...suite) => describe.skip(...suite) : describeWith;

/** As `describeWith`, for one test. */
export const testWith = (programs, name, body) => describeWith(programs, name, () => test("holds", body));
