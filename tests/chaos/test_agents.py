from types import SimpleNamespace

import pytest

from chaos.agents import Plan, judge, run_agents


def answer(number, state="complete", wordings=(1,) * 6):
    body = "".join(f"{number}.{wording}.{n} " for n, wording in enumerate(wordings)) + "attempt 1"
    return SimpleNamespace(message_id="m", state=state, body=body)


@pytest.mark.parametrize(
    "written",
    [
        [answer(1)],
        [answer(2), answer(1)],
        [answer(1), answer(2), answer(2)],
        [answer(1), answer(2, "streaming")],
        [answer(1), answer(2, "failed"), answer(2)],
        [answer(1), answer(2, wordings=(1, 1, 1, 2, 2, 2))],
    ],
)
def test_the_judge_takes_only_one_whole_answer_each_in_order(written):
    assert not judge({"s": [1, 2]}, {"s": [answer(1), answer(2)]}).faults
    assert judge({"s": [1, 2]}, {"s": written}).faults


async def test_every_question_gets_one_answer_through_kills(tmp_path, database_server_url):
    outcome = await run_agents(tmp_path, 1, Plan(40, 3, 1), database_server_url)
    assert outcome.faults == [] and outcome.answers_by_attempt.total() == 40
