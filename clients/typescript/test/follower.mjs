// The SDK as a program, for the reconnect scenarios that both SDKs must pass.
// It prints one JSON line for each thing that happens, and sends each line of its input.
import { createInterface } from "node:readline";
import { register } from "tsx/esm/api";

register();
const { Client, FileStorage, StreamEnded } = await import("../src/node.ts");

const { env } = process;
const client = new Client({ url: env.AGENTTEAM_URL, token: env.AGENTTEAM_TOKEN });
const workspace = client.workspace(env.AGENTTEAM_WORKSPACE);
const print = (line) =>
  new Promise((written) => process.stdout.write(`${JSON.stringify(line)}\n`, written));

async function sendInput() {
  for await (const line of createInterface({ input: process.stdin })) {
    const { scopeId, body } = JSON.parse(line);
    await print({ type: "sent", message: await workspace.send(scopeId, body) });
  }
}

const stream = workspace.stream({
  clientId: env.CLIENT_ID,
  storage: new FileStorage(env.STATE_FILE),
  onSnapshot: () => print({ type: "snapshot" }),
  onHello: () => print({ type: "connected" }),
  async onEvent(event) {
    if (env.CRASH_ON && event.payload.message?.body === env.CRASH_ON) process.exit(3);
    await print({ type: "event", event });
  },
});

try {
  await Promise.all([stream.run(), sendInput()]);
} catch (error) {
  if (!(error instanceof StreamEnded)) throw error;
  await print({ type: "ended", reason: error.reason });
  process.exit(0);
}
