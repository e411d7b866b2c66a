"""Choosing one of a message's actions."""

from msgspec.structs import replace

from agentteam.errors import BadRequest, Conflict
from agentteam.im import authz
from agentteam.im.commit.mutation import Mutation
from agentteam.im.commit.row_set import RowSet
from agentteam.im.commit.write import MESSAGE_WEIGHT, Write
from agentteam.im.extras import Decision, extras_of
from agentteam.im.messages import telling
from agentteam.im.messages.editing import revise_unedited
from agentteam.im.messages.stored import (
    need_message,
    require_ended,
    require_undeleted,
    stored_message,
)
from agentteam.storage import rows


class Choose(Write[rows.ScopeMessage]):
    """Locks as an edit does. The scope's members get `message.updated`, and an agent that wrote
    the message is woken."""

    member: authz.Member
    message_id: str
    action_id: str

    def weight(self) -> int:
        return MESSAGE_WEIGHT

    def name_rows(self, named: RowSet) -> None:
        named.need_visible(self.member, self.scope_id)
        need_message(named, self.scope_id, self.message_id)

    async def decide(self, mutation: Mutation) -> rows.ScopeMessage:
        access = await mutation.lock_visible(self.member, self.scope_id)
        message = await stored_message(mutation, self.scope_id, self.message_id)
        extras = extras_of(message)
        authz.require_may_choose(self.member, access, extras.actor_ids)
        require_undeleted(message)
        require_ended(message)
        if self.action_id not in [action.action_id for action in extras.actions]:
            raise BadRequest("the message has no action with this `actionId`", "unknown_action")
        if (made := extras.decision) is None:
            decided = replace(
                extras, decision=Decision(self.action_id, self.member.id, mutation.now)
            )
            revise_unedited(mutation, message, decided, self.member.id)
            telling.wake_author(mutation, message)
        elif (made.action_id, made.member_id) != (self.action_id, self.member.id):
            raise Conflict("an action has been chosen already", "already_decided")
        return replace(message)
