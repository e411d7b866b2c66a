// Run by tests/support/sdk_store.py: gives a real WorkspaceStore the frames that a test has received.
// Each line in is a state and what follows it; each line out is the next state, and what it shows.
import { createInterface } from "node:readline";
import { register } from "tsx/esm/api";

register();
const { Client, WorkspaceStore, conversationList, isStreamed, messageRun } = await import(
  "../src/node.ts"
);

async function advance({ url, token, workspaceId, state, frames }) {
  const api = new Client({ url, token }).workspace(workspaceId);
  // The test holds the socket, so this stream never runs. The store's other calls are real.
  const makeStream = api.stream.bind(api);
  let handlers;
  api.stream = (options) => {
    handlers = options;
    return makeStream(options);
  };
  const store = new WorkspaceStore(api, { clientId: "store" });
  if (state) store.state = JSON.parse(state);
  for (const [handler, frame] of frames) await handlers[handler](frame);
  return { state: JSON.stringify(store.state), shown: asSnapshot(store.state) };
}

function asSnapshot(state) {
  const scopes = Object.values(state.scopes).filter(isStreamed);
  const byScope = (get) => Object.fromEntries(scopes.map(({ scopeId }) => [scopeId, get(scopeId)]));
  return {
    viewerRole: state.viewerRole,
    scopes,
    conversations: conversationList(state),
    messages: byScope((scopeId) => messageRun(state, scopeId)),
    readState: state.readState,
  };
}

for await (const line of createInterface({ input: process.stdin })) {
  const answer = await advance(JSON.parse(line)).catch((error) => ({ error: error.stack }));
  console.log(JSON.stringify(answer));
}
