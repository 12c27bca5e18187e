// The baseline: `http` and `ws`, and nothing else.
import { createServer } from "node:http";
import { WebSocketServer } from "ws";

const server = createServer((request, response) => request.resume().on("end", () => response.writeHead(204).end()));
new WebSocketServer({ server });
server.listen(process.argv[2]);
