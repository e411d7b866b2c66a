"""The scenario's steps for getting in: invitations, passwords, sessions and single sign-on."""

from functools import partial

from agentteam.accounts import first_run, links
from agentteam.clock import DAY_MS
from agentteam.peer import Peer
from guardrails.live.visitor import STRANGER, Visitor, expect

API = "/api/v1"
PASSWORD = "correct horse battery"


def _account(v: Visitor, login: str) -> dict[str, str]:
    return {"name": "new", "login": f"{login} of {v.world.name}", "password": PASSWORD}


async def invitations(v: Visitor) -> None:
    world = v.world
    public = {"type": "channel", "name": "lobby", "visibility": "public"}
    lobby = {"scopeIds": [(await v.call("", "owner", "POST W/scopes", public))["scopeId"]]}
    await v.call("set the default channels", "owner", "PATCH W/default-channels", lobby)
    await v.call("default channels", "owner", "GET W/default-channels")
    wanted = {"scopeIds": [world.hot], "maxUses": 2, "clientRequestId": "once"}
    made = await v.call("invite", "owner", "POST W/invitations", wanted)
    await v.call("invite, repeated", "owner", "POST W/invitations", wanted)
    spare = await v.call("", "owner", "POST W/invitations", {})
    page = await v.call("invitations", "owner", "GET W/invitations", limit=1)
    expect(page["nextCursor"], "more than one page of invitations")
    await v.call(
        "invitations, second page", "owner", "GET W/invitations", cursor=page["nextCursor"]
    )
    await v.call("revoke an invitation", "owner", f"DELETE W/invitations/{spare['invitationId']}")
    code, accept = {"code": made["code"]}, f"POST {API}/invitations/accept"
    await v.call("preview an invitation", STRANGER, f"POST {API}/invitations/preview", code)
    await v.call("accept with a new account", STRANGER, accept, code | _account(v, "invited"))
    user = await v.call("", "operator", f"POST {API}/users", {"name": "invited"})
    v.tokens["invited"] = user["token"]
    await v.call("accept with a token, the last use", "invited", accept, code)
    await v.call("", "owner", "PATCH W/default-channels", {"scopeIds": []})


async def sessions(v: Visitor) -> None:
    """The veteran has many tokens."""
    user, sign_in = f"{API}/users/{v.world.user('veteran')}", f"POST {API}/sessions"
    login = {"login": f"veteran of {v.world.name}", "password": PASSWORD}
    await v.call("sign-in methods", STRANGER, f"GET {API}/sign-in-methods")
    await v.call("", "operator", f"POST {user}/password", login)
    changed = login | {"currentPassword": PASSWORD}
    await v.call("change a password", "veteran", f"POST {user}/password", changed)
    await v.call("a login", "veteran", f"GET {user}/password")
    await v.call("sign in by password", STRANGER, sign_in, login)
    link = await v.call("issue a sign-in link", "veteran", f"POST {user}/sign-in-links")
    session = await v.call("sign in by link", STRANGER, sign_in, {"code": link["code"]})
    v.tokens["session"] = session["token"]
    await v.call("sessions", "session", f"GET {user}/sessions")
    await v.call("sign out elsewhere", "session", f"DELETE {user}/sessions")
    await v.call("sign out", "session", f"DELETE {API}/sessions/current")
    await v.call("clear a password", "operator", f"DELETE {user}/password")


async def first_account(v: Visitor) -> None:
    q = v.stage.im.store.q
    code, link = links.new_link(first_run.NOBODY, None, DAY_MS)
    await v.stage.run_as("agentteam serve", q.user_first)
    await v.stage.run_as("agentteam serve", partial(q.sign_in_link_insert, link))
    body = {"code": code, "workspaceName": "first", **_account(v, "first")}
    await v.call(
        "set up",
        STRANGER,
        f"POST {API}/set-up",
        body,
        repeats="each thing that it makes has an audit entry",
    )


async def single_sign_on(v: Visitor) -> None:
    """No provider runs on this clock, so the steps with SQL start from its claims."""
    im, back = v.stage.im, {"flow": "", "code": "", "state": ""}
    await v.call(
        "start single sign-on, off", STRANGER, f"POST {API}/sso/start", refused_as="sso_off"
    )
    await v.call(
        "finish single sign-on, off", STRANGER, f"POST {API}/sso/finish", back, refused_as="sso_off"
    )
    im.settings.oidc_domains = (f"example.test={v.world.id}",)
    claims = {"iss": "idp", "sub": v.world.name, "email": "a@example.test", "email_verified": True}
    for step, name in (("first single sign-on", "old"), ("single sign-on, renamed", "new")):
        sign_in = partial(im.sso.sign_in, claims | {"name": name}, Peer("", "", ""))
        await v.work(step, f"POST {API}/sso/finish", sign_in)


SIGN_IN_SCENES = (invitations, sessions, first_account, single_sign_on)
