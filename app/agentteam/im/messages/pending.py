"""A message on its way in, and what makes sending it again harmless."""

import hashlib
import re

from msgspec import Struct

from agentteam.errors import Conflict
from agentteam.ids import derived_id, new_id
from agentteam.im import authz
from agentteam.im.commit.mutation import Mutation
from agentteam.storage import rows
from agentteam.wire.requests import SendMessage

_MENTION = re.compile(r"<@(mem_[0-9a-f]{20})>")


def mentions(body: str | None) -> set[str]:
    return set(_MENTION.findall(body or ""))


def body_digest(body: str) -> str:
    return hashlib.blake2b(body.encode(), digest_size=16).hexdigest()


class SendResult(Struct, gc=False):
    message: rows.ScopeMessage
    last_seq: int
    is_new: bool


class PendingMessage:
    __slots__ = ("author", "body", "client_message_id", "id", "scope_id")

    def __init__(self, author: authz.Member, scope_id: str, request: SendMessage) -> None:
        self.author, self.scope_id, self.body = author, scope_id, request.body
        self.client_message_id = key = request.client_message_id
        # Fixed before any transaction, so one that runs again can look for it.
        self.id = new_id("msg") if key is None else derived_id("msg", scope_id, author.id, key)

    def append(self, mutation: Mutation, scope: rows.Scope) -> SendResult:
        message = mutation.append_message(
            scope, self.id, self.author.id, self.body, self.client_message_id
        )
        return SendResult(message, message.seq, True)

    def repeat_of(self, first: rows.ScopeMessage, scope: rows.Scope) -> SendResult:
        if first.first_body_digest is not None:
            differs = first.first_body_digest != body_digest(self.body)
        else:  # Of a message deleted a while ago, nothing is left to compare with.
            differs = first.body not in (None, self.body)
        if differs:
            raise Conflict(
                "this `clientMessageId` was first sent with another body", "idempotency_conflict"
            )
        # Without a key from the client, the earlier attempt was the server's own.
        return SendResult(first, scope.latest_seq, self.client_message_id is None)
