"""The scenario's steps for Web Push."""

from guardrails.live.visitor import Visitor, expect

SUBSCRIPTIONS = "/api/v1/push/subscriptions"
PUSH_SCOPE = 72


async def push(v: Visitor) -> None:
    stage, world = v.stage, v.world
    key = (await v.call("the push key", "absent", "GET /api/v1/push/key"))["publicKey"]
    browser = {
        "endpoint": f"https://localhost/{world.id}",
        "keys": {"p256dh": key, "auth": "A" * 22},
    }
    made = await v.call("subscribe to push", "absent", f"POST {SUBSCRIPTIONS}", browser)
    await v.call("push subscriptions", "absent", f"GET {SUBSCRIPTIONS}")
    as_with_a_jwt = "UPDATE push_subscriptions SET token_id = NULL WHERE id = %s"
    stage.admin.cursor().execute(as_with_a_jwt, [made["subscriptionId"]])
    await v.call("", "absent", f"GET {SUBSCRIPTIONS}")
    await v.call(
        "unsubscribe from push", "absent", f"DELETE {SUBSCRIPTIONS}/{made['subscriptionId']}"
    )
    await v.call("", "absent", f"POST {SUBSCRIPTIONS}", browser)
    stage.outbound.statuses = [410]
    mention = {"body": f"<@channel> <@{world.member('absent')}>"}
    await v.call("", "owner", f"POST W/scopes/{world.quiet(PUSH_SCOPE)}/messages", mention)
    await stage.run_as("background: Notifier.step", stage.held["Notifier.step"])
    await stage.until(lambda: not stage.outbound.statuses, "a push")
    listed = await v.call("", "absent", f"GET {SUBSCRIPTIONS}")
    expect(not listed["subscriptions"], "the end of a subscription that its service has dropped")
