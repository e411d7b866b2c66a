"""Profile pictures: what is kept, who sees it, and that no replaced one stays."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from PIL import Image

from agentteam.storage import DatabaseAddress
from agentteam.storage.whole_database import WholeDatabase
from agentteam.wire.administration import MAX_PICTURE_BYTES
from testkit.databases import run_sql
from testkit.waiting import eventually
from tests.administration.kit import API, account
from tests.files.pictures import opened, picture
from tests.support.team import refusal, succeeded


def upload(person, content):
    return person.request("POST", account(person) + "/picture", content=content)


def stored(server):
    return {path.name: path for path in server.data_dir.rglob("pic_*")}


def test_members_see_a_small_square_without_the_originals_metadata(team, alice, bob):
    exif = Image.Exif()
    exif[0x010F] = "a camera at home"
    user = succeeded(upload(alice, picture("JPEG", (900, 400), colour="blue", exif=exif)))
    assert bob.get(f"/members/{alice.id}")["pictureId"] == user["pictureId"] is not None
    shown = bob.request("GET", f"/members/{alice.id}/picture")
    assert shown.headers["content-type"] == "image/webp" and b"camera" not in shown.content
    image = opened(shown.content)
    assert image.size == (256, 256) and image.getpixel((9, 9))[2] > 200
    assert alice.request("GET", account(alice) + "/picture").content == shown.content

    team.owner.delete(f"/members/{alice.id}")
    assert bob.get(f"/members/{alice.id}")["pictureId"] is None
    assert bob.request("GET", f"/members/{alice.id}/picture").status_code == 404


def test_what_is_no_picture_is_refused(alice):
    for content in (b"", b"<svg onload='alert(1)'/>", picture()[:60]):
        assert refusal(upload(alice, content)) == (400, "not_an_image")
    assert upload(alice, b"x" * (MAX_PICTURE_BYTES + 1)).status_code == 413
    assert alice.get(account(alice))["pictureId"] is None


def test_replacing_or_removing_frees_the_bytes(server, alice):
    before = stored(server).keys()
    with ThreadPoolExecutor(3) as threads:
        list(threads.map(lambda _: succeeded(upload(alice, picture())), range(3)))
    assert stored(server).keys() - before == {alice.get(account(alice))["pictureId"]}
    for _ in range(2):
        assert alice.delete(account(alice) + "/picture")["pictureId"] is None
    assert not stored(server).keys() - before


def test_the_sweep_frees_what_a_crash_left(server, operator, alice, bob):
    lost, uploading = (succeeded(upload(p, picture()))["pictureId"] for p in (alice, bob))
    forget = "UPDATE users SET picture_id = NULL WHERE id IN (%s, %s)"
    run_sql(server.database_url, forget, [alice.user_id, bob.user_id])
    strays = "INSERT INTO stray_pictures (id, created_at) VALUES (%s, 0), (%s, %s)"
    run_sql(server.database_url, strays, [lost, uploading, 2**50])
    operator.post(API + "/sweep")
    assert lost not in stored(server) and uploading in stored(server)


def test_a_backup_under_way_keeps_a_replaced_picture(server, operator, alice):
    old = succeeded(upload(alice, picture()))["pictureId"]
    with closing(DatabaseAddress.parse(server.database_url).connect()) as backing_up:
        assert WholeDatabase(backing_up).q.file_freeing_pause(seconds=1)
        succeeded(upload(alice, picture()))
        operator.post(API + "/sweep")
        assert old in stored(server)
    eventually(lambda: operator.post(API + "/sweep") is not None and old not in stored(server))
