// Run by tests/clients/test_newer_server.py: applies a stream to a snapshot, and prints the result.
import { register } from "tsx/esm/api";

register();
const { Client } = await import("../src/node.ts");
const { reduce } = await import("../src/reducer.ts");
const { emptyState } = await import("../src/state.ts");

const { AGENTTEAM_URL: url, AGENTTEAM_TOKEN: token, AGENTTEAM_WORKSPACE } = process.env;
const events = [];
let state = emptyState;
const stream = new Client({ url, token }).workspace(AGENTTEAM_WORKSPACE).stream({
  clientId: "replica",
  coldStart: true,
  onSnapshot(snapshot) {
    state = reduce(state, { type: "snapshot", snapshot });
  },
  onEvent(event) {
    events.push(event.type);
    state = reduce(state, { type: "event", event, now: 0 });
  },
});
const ended = await stream.run().catch((error) => error.reason ?? error.stack);
console.log(JSON.stringify({ events, ended, viewerRole: state.viewerRole }));
