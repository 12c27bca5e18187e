import { CommanderError } from "commander";
import { exitAfter } from "../cli/output";
import { program } from "../cli/program";

exitAfter(
  program.parseAsync().catch((error: unknown) => {
    if (!(error instanceof CommanderError)) throw error;
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  }),
);
