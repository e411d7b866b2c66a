"""Kills an agent and its server while questions are asked. Each must get exactly one answer."""

import asyncio
import re
import sys
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from time import monotonic
from typing import NamedTuple

from agentteam_client import Client, Message, Workspace

from chaos.errors import RunFailed
from chaos.stage import CRASH_SIGNS, Stage, bring_up, open_stage
from testkit.databases import run_sql, throwaway_database
from testkit.process import Command, Process
from testkit.server import ServerProcess

ROOT = Path(__file__).parents[1]
AGENTS: dict[str, Command] = {
    "python": [sys.executable, ROOT / "chaos" / "answering_agent.py"],
    "typescript": ["node", ROOT / "clients" / "typescript" / "test" / "answering.mjs"],
}
ROOMS = 12
MOST_WAITING = 24
"""Asking pauses above this many unacked deliveries, so that the kills fall among the answers."""
PROGRESS_SECONDS = 120
_ANSWER = re.compile(
    r"(\d+)\.(\d+)\.0 " + "".join(rf"\1\.\2\.{n} " for n in range(1, 6)) + r"attempt (\d+)"
)


class Plan(NamedTuple):
    questions: int
    agent_kills: int
    server_kills: int
    language: str = "python"


@dataclass
class Outcome:
    answers_by_attempt: Counter[int] = field(default_factory=Counter)
    faults: list[str] = field(default_factory=list)


def judge(asked: dict[str, list[int]], written: dict[str, list[Message]]) -> Outcome:
    """By scope: the questions' numbers, and all that the agent wrote. The two must match in order,
    and each answer must be complete, whole, and of one attempt's wording."""
    outcome = Outcome()
    for scope_id, numbers in asked.items():
        answered = []
        for message in written[scope_id]:
            whole = _ANSWER.fullmatch(message.body or "")
            if whole and message.state == "complete":
                answered.append(int(whole[1]))
                outcome.answers_by_attempt[int(whole[3])] += 1
            else:
                outcome.faults.append(f"{message.message_id} is {message.state}: {message.body!r}")
        if answered != numbers:
            outcome.faults.append(f"{scope_id} was asked {numbers}, and answered {answered}")
    return outcome


async def run_agents(folder: Path, seed: int, plan: Plan, server_url: str | None) -> Outcome:
    async with open_stage(folder, seed) as stage:
        server_url = server_url or (await stage.start_mysql()).url
        database_url = stage.cleanup.enter_context(throwaway_database(server_url))
        await stage.start_servers(1, database_url)
        [server], agent = stage.servers, Process(folder / "agent.log")
        stage.cleanup.callback(agent.kill)
        team, agent_id = await _set_up(stage, server, agent)
        agent.command = AGENTS[plan.language]
        agent.launch()
        scope_ids = await _make_scopes(team, agent_id)
        rng, numbers = stage.rng(), range(plan.questions)
        agent_kills = set(rng.sample(numbers, plan.agent_kills))
        server_kills = set(rng.sample(numbers, plan.server_kills))
        asked: dict[str, list[int]] = defaultdict(list)
        for number in numbers:
            await _until_waiting(MOST_WAITING, database_url, agent)
            asked[scope_id := rng.choice(scope_ids)].append(number)
            await team.send(scope_id, f"<@{agent_id}> {number}")
            if number in agent_kills:
                await asyncio.sleep(rng.uniform(0, 0.5))
                agent.kill()
                agent.launch()
            if number in server_kills:
                await asyncio.sleep(rng.uniform(0, 0.5))
                server.kill()
                await bring_up(server)
        await _until_waiting(0, database_url, agent)
        outcome = judge(asked, {key: await _written(team, key, agent_id) for key in asked})
        for process in (server, agent):
            if any(sign in process.log_text() for sign in CRASH_SIGNS):
                outcome.faults.append(f"{process.log} shows a crash")
        return outcome


async def _set_up(stage: Stage, server: ServerProcess, agent: Process) -> tuple[Workspace, str]:
    async with Client(server.url, server.admin_token) as operator:
        asker = await operator.create_user("asker")
    client = await stage.cleanup.enter_async_context(Client(server.url, asker.token))
    team = client.workspace((await client.create_workspace("chaos")).workspace_id)
    machine = await team.create_machine("box")
    account = await team.create_agent("agent", machine.machine_id)
    agent.env |= {
        "AGENTTEAM_URL": server.url,
        "AGENTTEAM_WORKSPACE": team.id,
        "AGENTTEAM_MACHINE_TOKEN": machine.token,
        "AGENTTEAM_AGENT_TOKEN": account.token,
    }
    return team, account.member_id


async def _make_scopes(team: Workspace, agent_id: str) -> list[str]:
    """A DM, some channels, and a thread in each of those."""
    scope_ids = [(await team.open_dm(agent_id)).scope_id]
    for number in range(ROOMS // 2):
        room = (await team.create_channel(f"room-{number}", [agent_id])).scope_id
        root = await team.send(room, "root")
        scope_ids += [room, (await team.reply(room, root.message_id, "first")).scope_id]
    return scope_ids


async def _until_waiting(most: int, database_url: str, agent: Process) -> None:
    deadline, count = monotonic() + PROGRESS_SECONDS, "SELECT COUNT(*) FROM scope_fanout_outbox"
    while int((await asyncio.to_thread(run_sql, database_url, count))[0][0]) > most:
        if not agent.running or monotonic() > deadline:
            raise RunFailed(f"the agent has stopped answering: see {agent.log}")
        await asyncio.sleep(0.1)


async def _written(team: Workspace, scope_id: str, agent_id: str) -> list[Message]:
    messages: list[Message] = []
    while page := (await team.history(scope_id, after_seq=len(messages), limit=200)).messages:
        messages += page
    return [message for message in messages if message.author_member_id == agent_id]
