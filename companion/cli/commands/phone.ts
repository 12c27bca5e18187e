import { beckonPaths } from "../../../shared/paths";
import { serverOf, topicOf } from "../../alerts/phone/ntfy";
import { configFileOf } from "../../setup/config-file";
import { connectPhone, PUBLIC_SERVER, type PhoneOptions } from "../../setup/phone";
import { colours, print } from "../output";

export async function setupPhone(options: PhoneOptions): Promise<void> {
  const url = await connectPhone(beckonPaths(), options);
  const delay = configFileOf(beckonPaths()).read().config["phone.delaySeconds"];
  print(`In the ntfy app on your phone, subscribe to:

  Server  ${serverOf(url).replace(/\/$/, "")}
  Topic   ${colours.bold(topicOf(url))}

A test push is waiting there. Keep the topic to yourself: whoever knows it reads your pushes.
A wait is pushed after ${delay} s, with only its project and its reason.
\`beckon config set phone.approve true\` adds Allow and Deny buttons. Whoever reads the topic, or runs the server, can press them, and so can whoever holds your locked phone.
On an iPhone, a push stays after its wait has ended, and only the newest one's buttons work outside the app.${serverOf(url) === `${PUBLIC_SERVER}/` ? "" : "\nFor an iPhone to get pushes at once, the server must set upstream-base-url."}
To stop: \`beckon config set phone.url ""\`.`);
}
