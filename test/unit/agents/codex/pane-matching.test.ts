import { classify } from "../../../../companion/agents/codex/programs";
import { Placement } from "../../../../companion/agents/codex/placement";
import { createPaneMatcher, mayBeDisplaced } from "../../../../companion/agents/codex/pane-matching";

const EPOCH = 1_800_000_000_000;

/** The TUIs and threads of one daemon. A TUI's pid and port are the code of its name, and times are in seconds. */
function daemon() {
  const matchPanes = createPaneMatcher();
  const threads = {};
  const tuis = {};
  const at = (seconds) => EPOCH + seconds * 1000;
  const codeOf = (name) => name?.charCodeAt(0);

  function describe({ placement: { tui, mayBeCovered, isAbandoned, missing } }) {
    if (tui) return String.fromCharCode(tui.pid) + (mayBeCovered ? "?" : "");
    if (isAbandoned) return "abandoned";
    return missing;
  }

  return {
    tuis,
    threads,
    at,
    start(name, more = {}) {
      tuis[name] = { pid: codeOf(name), start: "0", role: "tui", ports: [codeOf(name)], ...more };
    },
    /** A thread that is found on connecting, rather than seen to open. */
    find(name, tui, more = {}) {
      threads[name] = {
        id: `${name.repeat(8)}-0000-7000-8000-000000000000`,
        home: "/codex",
        sides: [],
        placement: new Placement(),
        ...more,
      };
      threads[name].placement.notePort(codeOf(tui));
    },
    open(name, tui, seconds, more = {}) {
      this.find(name, tui, more);
      threads[name].placement.claim(at(seconds));
    },
    look(seconds) {
      matchPanes(Object.values(threads), structuredClone(Object.values(tuis)), at(seconds));
      return Object.fromEntries(Object.entries(threads).map(([name, thread]) => [name, describe(thread)]));
    },
  };
}

function twoTerminals() {
  const codex = daemon();
  codex.start("A");
  codex.start("B");
  codex.open("a", "A", 1);
  codex.open("b", "B", 1);
  expect(codex.look(2)).toEqual({ a: "A", b: "B" });
  return codex;
}

test("after /new in one of two terminals, the old thread is abandoned at once", () => {
  const codex = twoTerminals();
  codex.open("c", "B", 200);
  expect(codex.look(200)).toEqual({ a: "A", b: "abandoned", c: "B" });
});

test("a thread does not come back when its successor closes, but does when it is prompted", () => {
  const codex = twoTerminals();
  codex.open("c", "B", 200);
  codex.look(201);
  delete codex.threads.c;
  expect(codex.look(202)).toEqual({ a: "A", b: "abandoned" });
  codex.threads.b.placement.claim(codex.at(203));
  expect(codex.look(204)).toEqual({ a: "A", b: "B" });
});

test("a new thread may displace any other until its port is known, and then only its own terminal's", () => {
  const { threads, ...codex } = twoTerminals();
  const atRisk = () => ["a", "b"].filter((name) => mayBeDisplaced(threads[name], Object.values(threads)));
  expect(atRisk()).toEqual([]);
  codex.open("c", undefined, 200);
  expect(atRisk()).toEqual(["a", "b"]);
  expect(codex.look(200)).toEqual({ a: "A?", b: "B?", c: "unsure" });
  threads.c.placement.notePort(threads.b.placement.port);
  expect(atRisk()).toEqual(["b"]);
});

test("the thread of a TUI that has exited does not move to the other", () => {
  const codex = twoTerminals();
  delete codex.tuis.A;
  expect(codex.look(210)).toEqual({ a: "abandoned", b: "B" });
});

test("two threads of one terminal that were opened before the companion started are not guessed at", () => {
  const codex = daemon();
  codex.start("A");
  codex.find("a", "A");
  codex.find("b", "A");
  expect(codex.look(1)).toEqual({ a: "unsure", b: "unsure" });
  delete codex.threads.a;
  expect(codex.look(60)).toEqual({ b: "A" });
});

test("a terminal may have gone back to a thread that was left at work", () => {
  const codex = twoTerminals();
  codex.open("c", "B", 200);
  codex.threads.b.placement.noteWork(codex.at(201));
  expect(codex.look(201)).toEqual({ a: "A", b: "unsure", c: "B?" });
  codex.threads.c.placement.claim(codex.at(300));
  expect(codex.look(301)).toEqual({ a: "A", b: "abandoned", c: "B" });
});

test("when some TUI has gone to another's thread, the rest are in doubt until the daemon would have unloaded them", () => {
  const codex = twoTerminals();
  codex.threads.a.placement.doubt(codex.at(100));
  expect(codex.look(101)).toEqual({ a: "A?", b: "B" });
  expect(codex.look(171)).toEqual({ a: "A", b: "B" });
});

test("a TUI that was started to resume a thread has it once the first TUI has gone", () => {
  const codex = twoTerminals();
  codex.start("C", { resumes: codex.threads.a.id });
  expect(codex.look(10)).toEqual({ a: "A", b: "B" });
  delete codex.tuis.A;
  expect(codex.look(20)).toEqual({ a: "C", b: "B" });
});

test("a thread with no port is in its daemon's only TUI, and in neither of two", () => {
  const codex = daemon();
  codex.start("A");
  codex.open("a", undefined, 1);
  expect(codex.look(2)).toEqual({ a: "A" });
  codex.start("B");
  codex.open("b", undefined, 3);
  expect(codex.look(4)).toEqual({ a: "A?", b: "unsure" });
});

test.each([
  ["another Codex home", { home: "/work-codex" }],
  ["no daemon", { standalone: true }],
])("a TUI with %s is no candidate", (_, difference) => {
  const codex = daemon();
  codex.start("A", difference);
  codex.open("a", undefined, 1);
  expect(codex.look(5)).toEqual({ a: "abandoned" });
});

test.each([
  ["One", "One | shop"],
  ["A very long thread name that has | a bar and goes on", "A very long thread name that has | a bar and ... | shop"],
])("without the daemon, a title that stops naming %j tells of /new", (name, title) => {
  const codex = daemon();
  codex.start("A", { standalone: true, title });
  codex.open("a", undefined, 1, { name, owner: codex.tuis.A.pid });
  expect(codex.look(10)).toEqual({ a: "A" });
  codex.tuis.A.title = "shop";
  expect([codex.look(20), codex.look(21)]).toEqual([{ a: "A" }, { a: "abandoned" }]);
});

test("a TUI that shows a side conversation has not left its thread", () => {
  const codex = daemon();
  const side = { id: "01a2ab79-5346-7af0-a983-7be7222abd48" };
  codex.start("A", { title: `shop | ${side.id.slice(0, 29)}...` });
  codex.find("a", "A", { sides: [side] });
  expect([codex.look(60), codex.look(70), codex.look(80)]).toEqual([{ a: "A" }, { a: "A" }, { a: "A" }]);
});

const processOf = (line) => ({ pid: 1, command: "codex", tty: "/dev/pts/0", args: line.split(" ") });

test.each([
  ["/opt/codex", { role: "tui", standalone: false }],
  ["codex -m exec --no-daemon", { role: "tui", standalone: true }],
  ["codex -C ../docs resume abc", { resumes: "abc" }],
  ["codex resume --last", { role: "tui", resumes: undefined }],
  ["node /bin/codex exec hello", { role: "exec" }],
  ["codex app-server --listen unix:// --managed-daemon", { role: "daemon" }],
  ["codex app-server daemon pid-update-loop", { role: "other" }],
  ["codex app-server", { role: "app" }],
])("`%s` is recognised", (line, expected) => {
  expect(classify(processOf(line))).toMatchObject(expected);
});

const THREAD = "01a2ab79-5346-7af0-a983-7be7222abd48";
const PLAIN_TUI = { role: "tui", standalone: false, resumes: undefined };

test.each([
  ["codex review the diff", true, PLAIN_TUI],
  ["codex update the docs", true, PLAIN_TUI],
  ["codex app-server is broken", true, PLAIN_TUI],
  ["codex resume the work", true, PLAIN_TUI],
  ["codex explain --remote and --no-daemon", false, PLAIN_TUI],
  ["codex -- exec the plan", false, PLAIN_TUI],
  ["codex --no-daemon review the diff", true, { role: "tui", standalone: true }],
  ["codex review the diff", false, { role: "exec" }],
  ["codex -m x exec say --remote", false, { role: "exec" }],
  ["codex --remote ws://far fix it", true, { role: "other" }],
  [`codex resume --no-daemon ${THREAD} try --cloud`, false, { role: "tui", resumes: THREAD, standalone: true }],
  ["codex app-server --listen unix:// --managed-daemon", false, { role: "daemon" }],
])("`%s` with its quotes dropped, reading keys: %s, is recognised", (line, readsKeys, expected) => {
  expect(classify(processOf(line), { isSplit: true, readsKeys })).toMatchObject(expected);
});
