import { describeWith } from "../support/needs";
import { sandbox } from "../support/sandbox";
import { serveOnLoopback } from "./model";
import { prepareOpenCode } from "./opencode";

jest.setTimeout(240_000);

describeWith(["tmux", "script"], "the real OpenCode's reports", () => {
  test.each(["opencode", "opencode2"])("%s passes by the user's proxy, and a hung companion", async (program) => {
    const box = sandbox();
    const { start } = await prepareOpenCode(box, program);
    const companion = await box.serve();
    const proxied = [];
    const proxy = await serveOnLoopback((request, response) => {
      proxied.push(request.url);
      response.writeHead(502).end();
    });
    Object.assign(box.env, { http_proxy: proxy, HTTP_PROXY: proxy, no_proxy: "127.0.0.1", NO_PROXY: "127.0.0.1" });
    const screen = await start();
    await screen.prompt("Hello");
    await screen.shows("Done.", 90_000);
    await box.expectRows([{ reason: "finished", reply: "Done.", replyable: true }]);

    companion.kill("SIGSTOP");
    await screen.prompt("Run touch file");
    await screen.shows("Permission required", 60_000);
    companion.kill("SIGCONT");
    await box.expectRows([{ state: "waiting", requests: [{ summary: expect.stringContaining("touch file") }] }]);
    expect(proxied.filter((url) => url.includes("localhost"))).toEqual([]);
  });
});
