"""Notifications and installing. The push service is the test's own, and the worker is real."""

import json

import pytest
from playwright.sync_api import expect

from tests.push.browser import SUBSCRIPTIONS, Browser
from tests.support.team import call, path_of
from tests.web.tab import button

# In place of the browser maker's push service.
PUSH_SERVICE = """
const subscription = {
  toJSON: () => (%s),
  unsubscribe: async () => localStorage.removeItem("subscribed"),
};
PushManager.prototype.subscribe = async () => (localStorage.subscribed = "yes") && subscription;
PushManager.prototype.getSubscription = async () => localStorage.subscribed && subscription;
"""
SHOWN = """async () => {
  const shown = await (await navigator.serviceWorker.ready).getNotifications();
  return shown.map(({ title, body }) => `${title}: ${body}`).sort();
}"""
NO_PUSH_SERVICE = 'PushManager.prototype.subscribe = () => Promise.reject(Error("there is none"));'
COUNT_TOLD = """{
const { showNotification } = ServiceWorkerRegistration.prototype;
ServiceWorkerRegistration.prototype.showNotification = async function (title, options) {
  // Or it would go by itself after a while.
  await showNotification.call(this, title, { ...options, requireInteraction: true });
  self.told += 1;
};
self.told = 0;
}"""
SET_HIDDEN = """(hidden) => {
  const visibilityState = hidden ? "hidden" : "visible";
  for (const [name, value] of Object.entries({ hidden, visibilityState })) {
    Object.defineProperty(document, name, { value, configurable: true });
  }
  document.dispatchEvent(new Event("visibilitychange"));
}"""


def test_mentions_and_dms_notify_by_stream_and_by_push_until_sign_out(alice, bob, visit):
    here, there = bob.channel(alice, name="here"), bob.channel(alice, name="there")
    muted = bob.channel(alice, name="muted")
    alice.patch(f"/scopes/{muted}", notification="mute")
    dm = bob.post("/scopes", type="dm", memberIds=[alice.id])["scopeId"]
    tab = visit(alice, here, permissions=["notifications"])
    page = tab.page

    def expect_shown(*texts):
        tab.wait_until(lambda: page.evaluate(SHOWN) == list(texts))

    with Browser() as service:
        subscription = {"endpoint": service.endpoint, "keys": service.keys.json}
        page.add_init_script(PUSH_SERVICE % json.dumps(subscription))
        page.add_init_script(COUNT_TOLD)
        page.reload()
        button(page, "Account").click()
        tab.dialog.get_by_label("Notify me of mentions").check()
        tab.wait_until(lambda: alice.get(SUBSCRIPTIONS)["subscriptions"])
        page.keyboard.press("Escape")

        bob.send(muted, f"<@{alice.id}> hush")
        mention = bob.send(there, f"<@{alice.id}> **look**")
        bob.send(there, "for nobody")
        wait_for_notification(tab, 1)
        direct = bob.send(dm, "psst")
        wait_for_notification(tab, 2)
        expect_shown("bob · #there: @alice look", "bob: psst")
        bob.delete(path_of(direct))
        expect_shown("bob · #there: @alice look")
        (worker,) = page.context.service_workers
        worker.evaluate("""async () => {
          const [notification] = await registration.getNotifications();
          WindowClient.prototype.focus = async () => {}; // Only a person's click may do that.
          const click = new NotificationEvent("notificationclick", { notification });
          click.waitUntil = () => {};
          dispatchEvent(click);
        }""")
        expect(tab.main.locator(".highlighted")).to_have_attribute("data-seq", str(mention["seq"]))
        expect_shown()

        # A hidden tab does not count as active, so the server pushes.
        page.evaluate(SET_HIDDEN, True)
        service.server_key = alice.get("/api/v1/push/key")["publicKey"]
        bob.send(dm, "are you there?")
        pushed = service.push()
        assert pushed["preview"]["text"] == "are you there?"
        wait_for_notification(tab, 3)
        expect_shown("bob: are you there?")

        devtools, registrations = page.context.new_cdp_session(page), []
        devtools.on(
            "ServiceWorker.workerRegistrationUpdated",
            lambda update: registrations.extend(update["registrations"]),
        )
        devtools.send("ServiceWorker.enable")
        tab.wait_until(lambda: registrations)
        to = {"origin": alice.server.url, "registrationId": registrations[0]["registrationId"]}
        data = json.dumps(pushed | {"preview": None})
        worker.evaluate(COUNT_TOLD)
        devtools.send("ServiceWorker.deliverPushMessage", to | {"data": data})
        wait_for_notification(tab, 1, worker)
        expect_shown("New direct message for you: ")

    page.evaluate(SET_HIDDEN, False)
    button(page, "Account").click()
    button(tab.dialog, "Sign out").click()
    expect(page.get_by_label("Password", exact=True)).to_be_visible()
    expect_shown()
    assert page.evaluate("localStorage.subscribed") is None
    assert alice.get(SUBSCRIPTIONS)["subscriptions"] == []


def shown_in(tab):
    return tab.page.evaluate(SHOWN)


def wait_for_notification(tab, count, worker=None):
    """Not by listing them, at which Chromium may drop one that it has yet to display."""
    tab.wait_until(lambda: (worker or tab.page).evaluate("self.told") == count)
    tab.page.wait_for_timeout(1000)


@pytest.fixture
def notified(alice, visit):
    """Alice's tab with notifications on. They come by the stream alone."""
    tab = visit(alice, alice.channel(name="here"), permissions=["notifications"])
    tab.page.add_init_script(NO_PUSH_SERVICE + COUNT_TOLD)
    tab.page.reload()
    button(tab.page, "Account").click()
    tab.dialog.get_by_label("Notify me of mentions").check()
    expect(tab.dialog).to_contain_text("only while a tab is open")
    tab.page.keyboard.press("Escape")
    return tab


@pytest.mark.parametrize("loss", ["channel", "workspace", "deleted while away"])
def test_a_notification_goes_with_its_message(team, alice, bob, notified, loss):
    tab, channel = notified, bob.channel(alice, name="there")
    reply = bob.reply(bob.send(channel, "root"), f"<@{alice.id}> a secret")
    wait_for_notification(tab, 1)
    bob.send(bob.dm(alice), "stays")
    wait_for_notification(tab, 2)
    assert len(shown_in(tab)) == 2
    if loss == "channel":
        bob.patch(f"/scopes/{channel}", removeMemberIds=[alice.id])
    elif loss == "workspace":
        team.owner.delete(f"/members/{alice.id}")
    else:
        tab.page.goto(f"{team.server.url}/healthz")
        bob.delete(path_of(reply))
        tab.page.go_back()
    tab.wait_until(lambda: shown_in(tab) == ([] if loss == "workspace" else ["bob: stays"]))


def test_nothing_is_shown_while_a_sign_out_waits_for_the_server(alice, bob, notified):
    tab, dm = notified, bob.dm(alice)
    held = tab.hold("DELETE", "**/sessions/current")
    button(tab.page, "Account").click()
    button(tab.dialog, "Sign out").click()
    tab.wait_until(lambda: held)
    bob.send(dm, "for alice alone")
    tab.page.wait_for_timeout(3000)
    assert shown_in(tab) == []


def test_the_browser_accepts_the_manifest(server, new_tab):
    page = new_tab().page
    page.goto(server.url)
    found = page.context.new_cdp_session(page).send("Page.getAppManifest")
    assert found["errors"] == []
    manifest = json.loads(found["data"])
    assert manifest["display"] == "standalone"
    for icon in manifest["icons"]:
        assert call(server, None, "GET", "/" + icon["src"]).content.startswith(b"\x89PNG")
