import { Argument, Command, Option } from "commander";
import { beckonPaths } from "../../shared/paths";
import { DECISIONS } from "../../shared/methods";
import { RELEASE } from "../../shared/release";
import type { Agent } from "../agents/agent";
import { AGENTS } from "../agents/index";
import { REPORTS } from "../agents/script";
import { restart } from "../setup/companion-process";
import { PUBLIC_SERVER } from "../setup/phone";
import { answer } from "./commands/answer";
import { dismiss, pause, resume, seen, silence, snooze, unseen } from "./commands/attention";
import { getConfig, setConfig, SETTINGS_HELP } from "./commands/config";
import { diff } from "./commands/diff";
import { doctor } from "./commands/doctor";
import { end } from "./commands/end";
import { back, focus, next, open } from "./commands/focus";
import { count, list } from "./commands/list";
import { launch, newSession } from "./commands/new";
import { setupPhone } from "./commands/phone";
import { explain } from "./commands/read";
import { show } from "./commands/show";
import { relay } from "./commands/relay";
import { addRemote, listRemotes, removeRemote, retryRemote } from "./commands/remote";
import { report } from "./commands/report";
import { run } from "./commands/run";
import { serve } from "./commands/serve";
import { connect, disconnect, setup, uninstall, update } from "./commands/setup";
import { start, stop } from "./commands/start";
import { interrupt, reply, withdraw } from "./commands/steer";
import { usage } from "./commands/usage";
import { worktree } from "./commands/worktree";
import { walkthrough } from "./walkthrough";

// These commands draw the table, whose libraries take 30 ms to load. No other command should pay for that.
const demo = async () => (await import("./commands/demo")).demo();
const welcome = async () => (await import("./commands/welcome")).welcome();
const watch = async (options: { json?: true }) => (await import("./commands/watch")).watch(options);

const SESSION = "its id from `beckon list`, or its title, branch or worktree";
const EXIT_STATUS = "Exit status: 0 done, 1 refused or failed, 2 wrong usage, 3 Beckon not running.";

export const program = new Command("beckon")
  .description("Shows which coding agent is blocked on you, and takes you to it.")
  .version(RELEASE)
  .enablePositionalOptions()
  .exitOverride()
  .showHelpAfterError("Run it with --help for the usage.")
  .addHelpText("after", `\n${EXIT_STATUS}\nBeckon's files are in ~/.beckon, or in $BECKON_HOME.`);

const add = (name: string, description: string, parent = program) => parent.command(name).description(description);
const withJson = (name: string, description: string, json = "print it as JSON") =>
  add(name, description).option("--json", json);
const asJump = (name: string, description: string) =>
  withJson(name, description, "print how far the jump got").addOption(
    new Option("--quiet", "print nothing on standard output").conflicts("json"),
  );
const withYes = (name: string, description: string) => add(name, description).option("-y, --yes", "ask nothing");
const oneOf = (agents: Agent[]) => new Argument("<agent>").choices(agents.map(({ name }) => name));

program.commandsGroup("Sessions:");
withJson("list", "Show every session once", "print the snapshot")
  .addOption(new Option("--alfred", "print Alfred's Script Filter JSON").conflicts("json"))
  .action(list);
withJson("watch", "Show the sessions as they change", "print one snapshot per line").action(watch);
add("count", "Print the menu bar's figures, for a status bar").action(count);
asJump("next", "Jump to the longest wait; repeat to cycle").action(next);
asJump("back", "Return to where you were before the jumps").action(back);
asJump("focus", "Jump to a session")
  .argument("<session>", SESSION)
  .addOption(new Option("--from-banner").hideHelp())
  .action(focus);
asJump("open", "Jump to a session, attach it in a terminal if it has none, or resume it if it has ended")
  .argument("<session>", SESSION)
  .addOption(new Option("--from-banner").hideHelp())
  .action(open);
withJson("show", "Show a session's last prompt and its reply, or what it is doing or asking")
  .argument("<session>", SESSION)
  .action(show);
withJson("diff", "Print what a session's last task changed, or its running one so far")
  .argument("<session>", SESSION)
  .action(diff);
add("reply", "Send the next prompt to an idle session, or a message to one at work")
  .argument("<session>", SESSION)
  .argument("<text>", "or - to read it from standard input; put -- before a text that starts with a dash")
  .option("--turn <id>", "refuse if a later turn has begun since `beckon show` gave this id")
  .addOption(new Option("--steer", "send it into the running turn").conflicts(["queue", "interrupt"]))
  .addOption(new Option("--queue", "send it once the running turn has ended").conflicts("interrupt"))
  .option("--interrupt", "stop the running turn, and then send it")
  .action(reply);
add("withdraw", "Take back a session's undelivered messages, and print them")
  .argument("<session>", SESSION)
  .action(withdraw);
add("interrupt", "Stop a session's turn").argument("<session>", SESSION).action(interrupt);
add("seen", "Mark a finished turn or a death as seen").argument("[session]", "with none, all of them").action(seen);
add("unseen", "Mark a finished task as unseen again").argument("<session>", SESSION).action(unseen);
add("dismiss", "Say that an unconfirmed wait is over").argument("<session>", SESSION).action(dismiss);
add("snooze", "Take one wait out of the count and the alerts for a while")
  .argument("<session>", SESSION)
  .argument("[duration]", "such as 90s, 30m or 2h; 0 ends the snooze", "15m")
  .action(snooze);
add("pause", "Pause alerts; the count goes on").argument("[duration]", "such as 90s, 30m or 2h", "1h").action(pause);
add("resume", "End a pause").action(resume);
add("silence", "Turn a project's alerts off for good")
  .argument("[project]", "as in `beckon list`, without its branch; with none, list those that are silenced")
  .option("--off", "turn its alerts on again")
  .action(silence);
withJson("explain", "Show the evidence behind a session's state").argument("<session>", SESSION).action(explain);
const collect = (text: string, all: string[] = []) => [...all, text];
add("answer", "Answer a permission, a plan or questions")
  .argument("<request>", "its id from `beckon show`, or a session that has one open request")
  .addArgument(new Argument("[decision]").choices(DECISIONS))
  .option("--message <text>", "with deny: what to tell the agent")
  .option("--mode <mode>", "with allow, for a plan: the mode to go on in")
  .option(
    "--choice <text>",
    "one for each question, in order; a JSON array for several, or - to type a secret",
    collect,
  )
  .addOption(new Option("--from-banner").hideHelp())
  .action(answer);
withJson("usage", "Show the usage limits, and each session's context").action(usage);
const place = new Option("--in <place>", "auto is tmux when run inside it").choices(["auto", "tmux", "terminal"]);
add("new", "Start an agent in a new tmux window or terminal")
  .addArgument(oneOf(AGENTS))
  .argument("[folder]", "with none, recent ones are offered")
  .option("--prompt <text>", "its first prompt")
  .option("--plan", "start in its Plan mode")
  .option("--model <name>", "start with this model, named as the agent names it")
  .addOption(place.default("auto"))
  .option("--worktree [name]", "in a new git worktree and branch; with no name, the agent's and the time")
  .option("--background", "in a tmux window, without going to it")
  .action(newSession);
add("end", "End an idle session, so that it can be resumed").argument("<session>", SESSION).action(end);
withJson("worktree", "Show the state of a worktree that Beckon made")
  .argument("<session>", SESSION)
  .option("--remove", "remove it, unless that would lose work")
  .action(worktree);
program.command("launch <ticket> [pid]", { hidden: true }).action(launch);
add("run", "Run one session here with Beckon's hooks, with no setup")
  .addArgument(oneOf(AGENTS.filter((agent) => agent.run)))
  .argument("[args...]", "passed on to the agent")
  .passThroughOptions()
  .action(run);
add("report", "Give any script a row, an alert and a jump")
  .addArgument(new Argument("<state>").choices(REPORTS))
  .requiredOption("--id <id>", "names the row; use the same one in each report")
  .option("--agent <name>", "the tool's name", "script")
  .option("--title <text>", "the row's title")
  .option("--message <text>", "what it is asking, or how it ended")
  .option("--pid <pid>", "a process that the row lasts as long as; it then never goes stale")
  .action(report);

program.commandsGroup("Setting up:");
const extras = AGENTS.flatMap(({ install }) => install.extras ?? []).filter(({ optionHelp }) => optionHelp);
const extraOptions = extras.map(({ name, optionHelp }) => new Option(`--${name}`, optionHelp));
const chosenExtras = (given: object) =>
  extraOptions.flatMap((each) => (each.attributeName() in given ? each.name() : []));
const setupCommand = withYes("setup", "Connect your agents, start Beckon, add the Raycast extension")
  .option("--dry-run", "only say what would change")
  .option("--no-service", "install no login service, and start nothing")
  .action((options: Parameters<typeof setup>[0]) => setup(options, chosenExtras(options)));
for (const option of extraOptions) setupCommand.addOption(option);
for (const command of [
  withYes("connect", "Add Beckon's hooks to one agent, or to one of its config folders").action(connect),
  withYes("disconnect", "Take an agent's hooks out again, also for later setups").action(disconnect),
])
  command.addArgument(oneOf(AGENTS)).argument("[folder]", "a config folder; with none, each that Beckon finds");
const lead = new Option("--walkthrough", "lead through a test wait in this terminal");
withJson("doctor", "Say what is wrong, and how to mend it", "print the findings as JSON")
  .option("--test-alert", "also send a notification")
  .addOption(new Option("--fix", "first mend each problem that Beckon can mend itself").conflicts("json"))
  .option("-y, --yes", "with --fix: ask nothing")
  .addOption(lead.conflicts(["json", "fix", "testAlert"]))
  .action((options: { walkthrough?: true; json?: true }) => (options.walkthrough ? walkthrough() : doctor(options)));
const config = add("config", "Read or change settings; no restart is needed").addHelpText("after", SETTINGS_HELP);
add("get [key]", "Print one setting, or all", config).action(getConfig);
add("set <key> <value>", "Change a setting", config).action(setConfig);
add("demo", "Play scripted sessions for 20 seconds, changing nothing").action(demo);
withYes("uninstall", "Undo setup").option("--purge", "also delete the settings, state and log").action(uninstall);
// The extension runs these after it, or Raycast, has been updated.
program.command("restart", { hidden: true }).action(() => restart(beckonPaths()));
program.command("update", { hidden: true }).action(update);
program.command("manage", { hidden: true }).action(async () => (await import("./commands/manage")).manage());
// `npm start` runs this.
program.command("welcome", { hidden: true }).action(welcome);

program.commandsGroup("Away from the desk:");
const remote = add("remote", "Follow the sessions of other machines");
add("add", "Follow a machine through `ssh <name>`, or through a command of yours", remote)
  .argument("<name>", "a Host of your SSH config, or user@host")
  .argument("[command...]", "after --: any command that ends up in `beckon relay`")
  .option("--install", "first copy Beckon there and run its setup")
  .action(addRemote);
add("list", "Show each machine's link", remote).option("--json", "print it as JSON").action(listRemotes);
add("retry <name>", "Connect again now, with this shell's SSH agent", remote).action(retryRemote);
add("remove <name>", "Stop following a machine", remote).action(removeRemote);
const phone = add("phone", "Push long waits to your phone, through ntfy");
add("setup", "Make a topic, send a test push, and show how to subscribe", phone)
  .option("--server <url>", `an ntfy server other than ${PUBLIC_SERVER}`)
  .option("--token <token>", "an access token for that server")
  .option("--new", "replace the topic")
  .action(setupPhone);

program.commandsGroup("Starting and stopping:");
add("start", "Start Beckon in the background").action(start);
add("stop", "Stop Beckon").action(stop);

program.commandsGroup("Run by other programs:");
add("serve", "Run Beckon in the foreground, as its login service does").action(serve);
add("relay", "Join Beckon to standard input and output, for a machine that follows this one").action(relay);
program.helpCommand(false);
