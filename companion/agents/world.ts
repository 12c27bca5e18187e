import { readdirSync, readFileSync, statSync } from "node:fs";
import { orUndefined } from "../../shared/errors";
import { realFiles } from "../system/folders";
import { isInRawMode, processes, type Processes } from "../system/processes";
import { connectTo } from "../system/local-socket";
import { tailFile } from "../system/tail";
import { watchFolder } from "../system/watch";
import { createScreenReader } from "../terminals/screens";

/** The processes, panes, sockets and files by which agents are followed. Tests play recordings in a world of their own. */
export interface World {
  processes: Processes;
  isInRawMode: typeof isInRawMode;
  createScreenReader: typeof createScreenReader;
  connectTo: typeof connectTo;
  /** A file or a folder that cannot be read counts as missing. */
  files: {
    read(file: string): string | undefined;
    sizeOf(file: string): number | undefined;
    list(folder: string): string[];
    realPaths: typeof realFiles;
    tail: typeof tailFile;
    watch: typeof watchFolder;
  };
}

export const realWorld: World = {
  processes,
  isInRawMode,
  createScreenReader,
  connectTo,
  files: {
    read: (file) => orUndefined(() => readFileSync(file, "utf8")),
    sizeOf: (file) => orUndefined(() => statSync(file).size),
    list: (folder) => orUndefined(() => readdirSync(folder)) ?? [],
    realPaths: realFiles,
    tail: tailFile,
    watch: watchFolder,
  },
};
