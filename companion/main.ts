#!/usr/bin/env node
import { CommanderError } from "commander";
import { codeOf, NOT_RUNNING } from "../shared/errors";
import { printProblem } from "./cli/output";
import { program } from "./cli/program";

// `beckon watch | head` is no failure.
process.stdout.on("error", (error) => process.exit(codeOf(error) === "EPIPE" ? 0 : 1));

program.parseAsync().catch((error: unknown) => {
  if (error instanceof CommanderError) return void (process.exitCode = error.exitCode === 0 ? 0 : 2);
  printProblem(error);
  process.exitCode = codeOf(error) === NOT_RUNNING ? 3 : codeOf(error) === "usage" ? 2 : 1;
});
