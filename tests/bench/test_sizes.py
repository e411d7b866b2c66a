"""`bench.sizes` leaves out nothing that the product offers, unless it says why."""

from bench.sizes import plan, report
from bench.sizes.seed import SMALL


async def test_every_route_frame_call_command_and_tool_has_a_scene(database_url):
    with plan.staged(database_url, [SMALL]) as (_, [side]):
        await plan.settle([side])
        for _, scenes in plan.PLAN:
            for scene in scenes:
                await plan.play(scene, 1, [side])
    excused = {name for names in report.NOT_TIMED.values() for name in names}
    assert report.untimed(side) == excused
