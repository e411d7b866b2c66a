"""The SDK's calls for accounts, and for removing what is stored."""

import secrets

from bench.sizes.sdk import as_member, take, timed
from bench.sizes.side import PASSWORD, Side, picture


async def users(s: Side) -> None:
    world, user_id = s.world, await s.newcomer()
    async with as_member(s, "operator") as operator, as_member(s, "new") as new:
        await take(s, "users", operator.users())
        await timed(s, "user", operator.user(user_id))
        await take(s, "workspaces_of", operator.workspaces_of(world.user("veteran")))
        await timed(s, "look_up_token", operator.look_up_token(s.token("reader")))
        await timed(s, "change_user", new.change_user(user_id, name="renamed"))
        await timed(s, "set_picture", new.set_picture(user_id, picture()))
        await timed(s, "picture", new.picture(user_id))
        member = await timed(
            s, "appoint_owner", operator.workspace(world.id).appoint_owner(user_id)
        )
        team = new.workspace(world.id)
        await timed(s, "member_picture", team.member_picture(member.member_id))
        await timed(s, "remove_picture", new.remove_picture(user_id))
        await timed(s, "rename", team.rename(world.describe()))  # The name marks it as seeded.
        await team.create_service_account("new")
        await take(s, "creations", operator.creations(user_id), 1)
        await timed(s, "Workspace.audit_log", team.audit_log(limit=5))
        await timed(s, "Client.audit_log", operator.audit_log(limit=1))
        await timed(s, "Client.audit_log, a user's", operator.audit_log(user_id))
        await team.set_role(member.member_id, "member")
        await timed(s, "change_user, deactivate", operator.change_user(user_id, active=False))


async def signing_in(s: Side) -> None:
    user_id, login = await s.newcomer(), secrets.token_hex(6)
    async with as_member(s, "operator") as operator, as_member(s, "nobody") as stranger:
        await timed(s, "sign_in_methods", stranger.sign_in_methods())
        await timed(s, "set_password", operator.set_password(user_id, PASSWORD, login=login))
        await timed(s, "password_state", operator.password_state(user_id))
        await timed(s, "sign_in", stranger.sign_in(login, PASSWORD))
        link = await timed(s, "create_sign_in_link", operator.create_sign_in_link(user_id))
        session = await timed(s, "sign_in_with_code", stranger.sign_in_with_code(link.code))
        s.tokens["session"] = session.token
        async with as_member(s, "session") as client:
            await timed(s, "sessions", client.sessions(user_id))
            await timed(s, "revoke_sessions", client.revoke_sessions(user_id))
            await timed(s, "sign_out", client.sign_out())
        await timed(s, "clear_password", operator.clear_password(user_id))


async def invitations(s: Side) -> None:
    await s.new_user()
    hot = s.world.hot
    async with as_member(s, "owner") as owner, as_member(s, "new") as new:
        team = owner.workspace(s.world.id)
        await timed(s, "set_default_channels", team.set_default_channels([hot]))
        await timed(s, "default_channels", team.default_channels())
        made = await timed(s, "invite", team.invite(max_uses=2))
        await take(s, "invitations", team.invitations(), 1)
        await take(s, "imported_people", team.imported_people(), 0)
        await timed(s, "preview_invitation", new.preview_invitation(made.code))
        await timed(s, "accept_invitation", new.accept_invitation(made.code))
        await timed(s, "revoke_invitation", team.revoke_invitation(made.invitation_id))
        await team.set_default_channels([])


async def push(s: Side) -> None:
    await s.new_user()
    async with as_member(s, "new") as new:
        key = await timed(s, "push_key", new.push_key())
        made = await timed(s, "subscribe_push", new.subscribe_push(s.push_url(), key, "A" * 22))
        await timed(s, "push_subscriptions", new.push_subscriptions())
        await timed(s, "unsubscribe_push", new.unsubscribe_push(made.subscription_id))


async def retention(s: Side) -> None:
    """Nothing seeded is a year old, so nothing goes."""
    async with as_member(s, "owner") as owner:
        team = owner.workspace(s.world.id)
        for variant, scope_id in (("a workspace", None), ("a channel", s.world.hot)):
            await timed(s, f"preview_retention, {variant}", team.preview_retention(365, scope_id))
            await timed(s, f"set_retention, {variant}", team.set_retention(365, scope_id))
            await timed(s, f"retention, {variant}", team.retention(scope_id))
            await team.set_retention(None, scope_id)
        await take(s, "kept_threads", team.kept_threads(s.world.hot), 0)


async def erasing(s: Side) -> None:
    """The previews are of the seeded rows. What is erased is made for it."""
    world, user_id = s.world, await s.newcomer()
    async with as_member(s, "operator") as operator, as_member(s, "new") as new:
        team = operator.workspace(world.id)
        await timed(s, "Client.preview_erasure", operator.preview_erasure(world.user("reader")))
        await timed(s, "Workspace.preview_erasure", team.preview_erasure())
        await timed(s, "preview_channel_erasure", team.preview_channel_erasure(world.hot))
        scope_id = await s.new_channel("new")
        workspace_id = (await new.create_workspace("new")).workspace_id
        await timed(s, "erase, a new workspace", new.workspace(workspace_id).erase())
        await timed(s, "erase_channel", team.erase_channel(scope_id))
        await s.wait_for_erasure(scope_id)
        await timed(s, "is_erased", new.is_erased(scope_id))
        await timed(s, "erase_user", operator.erase_user(user_id))
        await timed(s, "erasure", operator.erasure(user_id))
        await take(s, "erasures", operator.erasures(), 1)
        await timed(s, "forget_erasure", operator.forget_erasure(scope_id))
