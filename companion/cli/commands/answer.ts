import * as z from "zod";
import { withClient } from "../../../shared/client";
import { beckonPaths } from "../../../shared/paths";
import type { Answer } from "../../../shared/protocol";
import { parseJson } from "../../../shared/text";
import { print } from "../output";

interface Options {
  message?: string;
  mode?: string;
  choice?: string[];
}

export async function answer(
  request: string,
  decision: Answer["decision"],
  { message, mode, choice }: Options,
): Promise<void> {
  const choices = choice?.map((text) => z.array(z.string()).safeParse(parseJson(text)).data ?? text);
  await withClient(beckonPaths().socket, (client) =>
    client.request("answer", { request, decision, message, mode, choices }),
  );
  print("Sent.");
}
