"""docs/operations.md agrees with the code."""

import re
from pathlib import Path

from agentteam.limits import rates
from agentteam.settings import ENV_PREFIX, Settings
from tests.support.team import call

MANUAL = (Path(__file__).parents[2] / "docs" / "operations.md").read_text()


def table_under(heading):
    section = re.split(r"\n#+ ", MANUAL.partition(f"# {heading}\n")[2])[0]
    return [
        re.split(r" \| ?", line.strip("| "))
        for line in section.splitlines()
        if line.startswith("| ")
    ][1:]


def test_it_lists_every_setting_with_its_default():
    listed = {name.strip("`"): default for name, default, _ in table_under("Settings")}
    fields = {ENV_PREFIX + name.upper(): field for name, field in Settings.model_fields.items()}
    assert listed.keys() == fields.keys()
    for name, field in fields.items():
        if isinstance(field.default, bool):
            assert listed[name] == ("`on`" if field.default else "`off`"), name
        elif isinstance(field.default, int | float | str):
            assert listed[name] == f"`{field.default}`", name


def test_it_lists_every_rate():
    actual = [rate for rate in vars(rates).values() if isinstance(rate, rates.Rate)]
    assert [row[2:] for row in table_under("Rates")] == [
        [f"{n:,}" for n in rate] for rate in actual
    ]


def test_it_lists_every_metric(server):
    text = call(server, server.admin_token, "GET", "/metrics").text
    listed = {name for row in table_under("Metrics") for name in re.findall(r"`(\w+)`", row[0])}
    assert listed == set(re.findall(r"# TYPE agentteam_(\w+)", text))
