"""Our rows as the records of a Slack export."""

from agentteam.im.extras import Extras, last_edit
from agentteam.im.views import reaction_counts
from agentteam.slack import export_format as slack
from agentteam.slack.from_markdown import emoji_name, escape, to_mrkdwn
from agentteam.storage import rows
from agentteam.wire import models


def slack_id(letter: str, our_id: str) -> str:
    return letter + our_id[4:].upper()


def ts(microseconds: int) -> str:
    return f"{microseconds // 1_000_000}.{microseconds % 1_000_000:06}"


def listing_of(scope: rows.Scope) -> str:
    """The file that lists it."""
    if scope.dm_member_ids:
        return slack.DMS if len(scope.dm_member_ids.split()) <= 2 else slack.MPIMS
    return slack.CHANNELS if scope.visibility == "public" else slack.GROUPS


def channel_id(scope: rows.Scope) -> str:
    return slack_id({slack.CHANNELS: "C", slack.DMS: "D"}.get(listing_of(scope), "G"), scope.id)


def user(member: models.Member, handle: str, picture: str | None) -> slack.User:
    return slack.User(
        id=slack_id("U", member.member_id),
        name=handle,
        real_name=member.name,
        deleted=member.removed or member.deactivated,
        is_bot=member.kind != "human",
        is_admin=member.role in ("owner", "admin"),
        is_owner=member.role == "owner",
        is_restricted=member.role == "guest",
        profile=slack.Profile(
            real_name=member.name,
            display_name=member.name,
            title=member.title,
            image_original=picture,
        ),
        agentteam=slack.ExactUser(
            member_id=member.member_id, kind=member.kind, removed=member.removed
        ),
    )


class Records:
    """Remembers whom its records name, so that the export of one channel lists nobody else."""

    def __init__(self) -> None:
        self.named: dict[str, str] = {}

    def user_id(self, member_id: str) -> str:
        if member_id not in self.named:
            self.named[member_id] = slack_id("U", member_id)
        return self.named[member_id]

    def channel(self, scope: rows.Scope, folder: str, member_ids: list[str]) -> slack.Channel:
        listing = listing_of(scope)
        record = slack.Channel(
            id=channel_id(scope),
            created=scope.created_at // 1000,
            creator=self.user_id(scope.created_by),
            members=[*map(self.user_id, member_ids)],
            is_archived=scope.archived,
            agentteam=slack.ExactChannel(name=scope.name, topic=scope.topic),
        )
        if listing != slack.DMS:
            record.name, record.is_general = folder, False
            record.topic = slack.Topic(value=escape(scope.topic or ""), creator="", last_set=0)
            record.purpose = slack.Topic(value="", creator="", last_set=0)
        return record

    def message(
        self,
        row: rows.ScopeMessage,
        extras: Extras,
        time: int,
        reactions: list[rows.ScopeMessageReaction],
    ) -> slack.Message:
        """Without its files and its thread. `time` is in microseconds."""
        author = self.user_id(row.author_member_id)
        exact = slack.ExactMessage(
            body=row.body, created_at=None if row.created_at == time // 1000 else row.created_at
        )
        record = slack.Message(type="message", ts=ts(time), user=author, agentteam=exact)
        if row.body is None:
            record.subtype, record.text = "tombstone", "This message was deleted."
            return record
        record.text = to_mrkdwn(row.body, self.user_id)
        if (edited_at := last_edit(row, extras)) is not None:
            record.edited = slack.Edited(user=author, ts=ts(edited_at * 1000))
        if reactions:
            record.reactions = self._reactions(row, reactions)
        # No more text will come to the copy.
        exact.state = "stopped" if extras.state == "streaming" else extras.state
        exact.actions, exact.actors = extras.actions, tuple(map(self.user_id, extras.actor_ids))
        if made := extras.decision:
            exact.decision = slack.ExactDecision(
                action_id=made.action_id,
                user=self.user_id(made.member_id),
                ts=ts(made.decided_at * 1000),
            )
        return record

    def _reactions(
        self, row: rows.ScopeMessage, given: list[rows.ScopeMessageReaction]
    ) -> list[slack.Reaction]:
        givers: dict[str, list[str]] = {each.reaction: [] for each in reaction_counts(row)}
        for each in given:
            givers.setdefault(each.reaction, []).append(self.user_id(each.member_id))
        return [
            slack.Reaction(name=emoji_name(text), users=users, count=len(users), agentteam=text)
            for text, users in givers.items()
            if users
        ]


def file(shared: models.File, path: str | None) -> slack.File:
    """`path` is within the channel's folder, or None if the store lacks the bytes."""
    record = slack.File(
        id=slack_id("F", shared.file_id),
        name=shared.name,
        title=shared.name,
        mimetype=shared.content_type,
        filetype=shared.name.rpartition(".")[2].lower() if "." in shared.name else "binary",
        size=shared.size,
        mode="hosted" if path else "tombstone",
        url_private=path,
        url_private_download=path,
    )
    if shared.image:
        record.thumb_360 = path
    return record
