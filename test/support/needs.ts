import { findProgram } from "../../companion/system/run";

/** A suite that needs system programs. Without them it is skipped by name, or with BECKON_TEST_NO_SKIPS it fails. */
export function describeWith(programs, name, suite) {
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
