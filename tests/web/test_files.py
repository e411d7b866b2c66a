"""Files, from the box to the reader."""

from playwright.sync_api import expect

from tests.files.pictures import picture
from tests.web.tab import button

GIVE = """(element, [type, name]) => {
  const data = new DataTransfer();
  data.items.add(new File([`<script>${name}</script>`], name, { type: "text/html" }));
  const init = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data };
  element.dispatchEvent(new (type === "paste" ? ClipboardEvent : DragEvent)(type, init));
}"""


def choose(tab, name, content):
    with tab.page.expect_file_chooser() as chooser:
        button(tab.main, "Attach files").click()
    chooser.value.set_files({"name": name, "mimeType": "image/png", "buffer": content})


def test_files_by_button_paste_and_drop_are_shown_and_downloaded(alice, bob, visit):
    channel = alice.channel(bob)
    tab = visit(alice, channel)
    tray, held = tab.main.get_by_role("list", name="Attached files"), []

    def hold(route):
        held.append(route)

    tab.page.route("**/files?*", hold)
    choose(tab, "photo.png", picture())
    expect(tray.get_by_role("progressbar", name="photo.png")).to_be_visible()
    tab.composer.press("Enter")
    expect(tab.main.get_by_role("alert")).to_contain_text("once its files have been uploaded")
    tab.wait_until(lambda: held)
    held[0].fulfill(status=413, body="a proxy's page")
    expect(tray).to_contain_text("too large")
    tab.page.unroute_all()
    button(tray, "Retry").click()
    expect(tray.locator("img")).to_be_visible()

    tab.composer.evaluate(GIVE, ["paste", "pasted.html"])
    log = tab.main.get_by_role("log")
    log.evaluate(GIVE, ["dragover", "图.html"])
    expect(tab.main).to_contain_text("Drop files")
    log.evaluate(GIVE, ["drop", "图.html"])
    expect(tray.get_by_role("listitem")).to_have_count(3)
    expect(tray.get_by_role("progressbar")).to_have_count(0)
    tab.page.reload()
    button(tray, "Remove the file pasted.html").click()
    tab.composer.press("Enter")
    expect(tray).to_have_count(0)

    his = visit(bob, channel)
    thumbnail = his.main.get_by_role("img", name="photo.png")
    his.wait_until(lambda: thumbnail.evaluate("image => image.naturalWidth"))
    assert [file["name"] for file in bob.history(channel)[0]["files"]] == ["photo.png", "图.html"]
    with his.page.expect_download() as download:
        button(his.main, "Download 图.html").click()
    assert download.value.path().read_text() == "<script>图.html</script>"
    thumbnail.click()
    with his.page.expect_download() as download:
        button(his.dialog, "Download photo.png").click()
    assert download.value.suggested_filename == "photo.png"
    assert download.value.path().read_bytes() == picture()
