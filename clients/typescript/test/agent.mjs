// The twin of tests/clients/scripted_agent.py. With `deliveries`, it prints those instead.
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { register } from "tsx/esm/api";

register();
const { Client, serve } = await import("../src/node.ts");

async function* pieces(steps, signal) {
  for (const step of steps) {
    if (step === "HANG") {
      await once(signal, "abort");
    } else if (step === "FAIL") {
      await sleep(100);
      throw new Error("as asked");
    } else if (step === "CRASH") {
      process.exit(9);
    } else {
      const text = Array.isArray(step) ? step[0].repeat(step[1]) : step;
      // In two, so that a character of two units is cut in half.
      yield* text === null ? [null] : [text.slice(0, 1), text.slice(1)];
      await sleep(50);
    }
  }
}

async function handle(turn) {
  if (turn.decision) return turn.reply(`${turn.text} ${turn.decision.actionId}`);
  const script = JSON.parse(turn.text);
  const steps = script[Math.min(turn.attempt, script.length) - 1];
  if (steps === "ASK") return turn.ask("Deploy?", { yes: "Deploy", no: "Wait" });
  if (steps === "CHAT") return turn.reply(JSON.stringify(turn.chat("Be brief.")));
  if (steps === "THINK") return new Promise(() => {});
  if (steps === "ATTACH") {
    const got = await turn.workspace.download(turn.history[0].files[0].fileId);
    await turn.attach(new Blob([(await got.text()).toUpperCase()]), `attempt ${turn.attempt}.txt`);
    return turn.reply(turn.attempt === 1 ? pieces(["FAIL"]) : turn.chat()[0].content);
  }
  if (steps === "TWICE") {
    await turn.reply(`first of attempt ${turn.attempt}`);
    return turn.reply(pieces(turn.attempt === 1 ? ["FAIL"] : ["second"]));
  }
  try {
    await turn.reply(steps.text ? steps.text.repeat(steps.times) : pieces(steps, turn.signal));
  } finally {
    if (turn.signal.aborted) console.log("cancelled");
  }
}

const { AGENTTEAM_URL: url, AGENTTEAM_MACHINE_TOKEN: token, TIME_LIMIT = 60 } = process.env;
if (process.argv[2] === "deliveries") {
  const machine = new Client({ url, token }).workspace(process.env.AGENTTEAM_WORKSPACE);
  for await (const { message } of machine.deliveries({ version: "1.0.0" })) {
    console.log(message.body);
    if (message.body === "leave") break;
  }
} else {
  const timeLimitMs = 1000 * TIME_LIMIT;
  await serve(handle, { concurrency: 2, attempts: 3, retryPauseMs: 10, timeLimitMs });
}
