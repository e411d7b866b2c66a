// The twin of chaos/answering_agent.py.
import { setTimeout as sleep } from "node:timers/promises";
import { register } from "tsx/esm/api";

register();
const { serve } = await import("../src/node.ts");

async function* pieces({ text, attempt }) {
  const number = Number(text.split(" ").at(-1));
  const wording = number % 2 ? attempt : 0;
  for (let index = 0; index < 6; index++) {
    yield `${number}.${wording}.${index} `;
    await sleep(100 * Math.random());
  }
  yield `attempt ${attempt}`;
}

await serve((turn) => turn.reply(pieces(turn)), { attempts: 20 });
