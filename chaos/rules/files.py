"""Files stay with their messages, and keep their bytes."""

from chaos.history import DELETED, Download, Upload
from chaos.rules.facts import Facts


def check(facts: Facts) -> None:
    uploads = {upload.key: upload for upload in facts.all(Upload) if not upload.refusal}
    for key, kept in facts.kept.items():
        wanted = [uploads[key].file_id] if key in uploads and kept.message.text != DELETED else []
        if kept.extras.files != wanted:
            facts.breaks("files", f"{kept.message} should have the files {wanted}")
    for download in facts.all(Download):
        facts.verdict.checked["downloads"] += 1
        if download.content == DELETED:
            if not _may_be_gone(facts, download):
                facts.breaks("files", f"it is missing: {download}")
        elif download.content != uploads[download.key].content:
            facts.breaks("files", f"other bytes were uploaded: {download}")
        elif not facts.is_doubtful(download.asked_at, download.at):
            _check_access(facts, download)


def _may_be_gone(facts: Facts, download: Download) -> bool:
    """A failover brings back a deleted message, and not its bytes."""
    send = facts.sends[download.key]
    return (
        not facts.rosters.was_in(download.member, download.room, download.asked_at, download.at)
        or any(delete.began < download.at for delete in facts.deletes(download.key))
        or (download.key not in facts.kept and not facts.is_firm(send))
        or (download.key not in facts.kept and facts.may_be_purged(download.key))
    )


def _check_access(facts: Facts, download: Download) -> None:
    if facts.rosters.was_out(download.member, download.room, download.asked_at, download.at):
        facts.breaks("delivered_after_removal", str(download))
    for delete in facts.deletes(download.key):
        if facts.is_firm(delete) and delete.ended < download.asked_at:
            facts.breaks("files", f"its message had been deleted: {download}")
