"""What calls return and loops yield. Made by `make generate`. Do not edit."""

from datetime import datetime
from typing import Any, TypeAlias

from agentteam_client.bases import Model, Secret, Unprinted
from msgspec import field


class Action(Model):
    action_id: str
    label: str


class Appended(Model):
    length: int
    """In code points."""


class AuditEntry(Model):
    entry_id: str
    created_at: datetime
    action: str
    workspace_id: str | None
    """Null in the log of accounts."""
    actor_id: str
    """A member, a user, or `operator`."""
    actor_user_id: str | None
    by_operator: bool
    """Also true if the operator acted as the actor."""
    token_id: str | None
    """The token that the actor called with."""
    subject_id: str
    """What it was done to."""
    user_id: str | None
    """The person it was done to, if any."""
    details: dict[str, Any]


class AuditPage(Model):
    entries: list[AuditEntry]
    names: dict[str, str]
    """By id, what the page's users and members are called now."""
    next_cursor: str | None
    """Null on the last page. A page before it may be short."""


class CreatedEndpoint(Unprinted):
    machine_id: str
    url: str
    secret: str
    """Verifies the requests. Shown only this once."""


class CreatedWebhook(Unprinted):
    webhook_id: str
    scope_id: str
    member_id: str
    """The author of its messages."""
    name: str
    created_by: str
    created_at: datetime
    url: str
    """A secret, shown only this once."""


class Creation(Model):
    """Something that goes on working without the person who created it."""

    id: str
    kind: str
    name: str | None
    workspace_id: str
    created_by: str | None
    """The person, or an agent or service account of theirs."""
    created_at: datetime


class CreationPage(Model):
    creations: list[Creation]
    next_cursor: str | None
    """Null on the last page. A page before it may be short."""


class Decision(Model):
    action_id: str
    member_id: str
    decided_at: datetime


class DefaultChannels(Model):
    scope_ids: list[str]


class Delta(Model):
    """
    Text appended to a streaming message. It is not replayed and may be lost: an `offset` past
    the code points that the client has shows a gap.
    """

    kind: str
    """`delta`, or a newer value."""
    scope_id: str
    message_id: str
    offset: int
    text: str


class Endpoint(Model):
    machine_id: str
    url: str
    created_at: datetime
    last_error: str | None
    """Null if the latest request succeeded."""
    retry_at: datetime | None
    """Set while it cannot be reached."""


class Erased(Model):
    erased: bool


class Erasure(Model):
    """An erasure's progress. `counts` has what has gone so far."""

    subject_id: str
    """The id of the user, channel or workspace."""
    kind: str
    """`channel`, `user`, `workspace`, or a newer value."""
    workspace_id: str | None
    state: str
    """`done`, `running`, or a newer value."""
    stage: str | None
    """For display. Null at the start and the end."""
    counts: dict[str, int]
    created_at: datetime
    finished_at: datetime | None


class ErasurePreview(Model):
    """How much an erasure would remove."""

    subject_id: str
    """The id of the user, channel or workspace."""
    name: str
    counts: dict[str, int]
    is_partial: bool
    """Counting stopped early: there may be more."""


class Event(Model, tag_field="type", kw_only=True):
    """
    A change. `presence.changed` has no `eventSeq`, nor has an event of a scope that the socket
    has subscribed to and the member has not joined. Inside a batch none has a `cursor`.
    """

    event_id: str
    workspace_id: str
    scope_id: str | None
    conversation_id: str | None
    entity_seq: int
    kind: str = "event"
    event_seq: int | None = None
    cursor: str | None = None


class Export(Model):
    export_id: str
    expires_at: datetime


class ImageSize(Model):
    width: int
    height: int


class File(Model):
    file_id: str
    name: str
    size: int
    """In bytes."""
    content_type: str
    """Without `image`, only the uploader's word."""
    image: ImageSize | None = None
    """Set if it is safe to show. It then has a thumbnail."""


class IssuedToken(Secret):
    token_id: str
    token: str
    """Shown once: only its hash is stored."""


class CreatedAccount(IssuedToken):
    member_id: str


class CreatedMachine(IssuedToken):
    machine_id: str


class CreatedUser(IssuedToken):
    user_id: str


class Joined(Model):
    """A new account also gets a session."""

    user_id: str
    workspace_id: str
    member_id: str
    token: str | None = None
    device_key: str | None = None


class Machine(Model):
    machine_id: str
    name: str
    daemon_version: str | None
    """Null if none has been reported."""
    upgrade_required: bool
    created_at: datetime


class Me(Model):
    user_id: str
    name: str


Notification: TypeAlias = str
"""`active`, `auto-wake`, `mute`, `no-wake`, `quiet`, or a newer value."""


class OwnMessage(Model):
    """It has nothing that others added, since its author may no longer be where it is."""

    message_id: str
    scope_id: str
    seq: int
    parent_scope_id: str | None
    """For a reply: its channel or DM."""
    parent_message_id: str | None
    channel_name: str | None
    """Null for a DM, and for a channel that the caller cannot see."""
    body: str
    created_at: datetime
    edited_at: datetime | None
    state: str
    """`complete`, `failed`, `stopped`, `streaming`, or a newer value."""
    files: list[File]


class PasswordState(Model):
    login: str | None
    has_password: bool


class PresencePayload(Model):
    """`presence.changed`. The state lapses `ttlMs` after it arrives unless it is repeated."""

    presence_key: str
    scope_id: str
    member_id: str
    state: str
    """`active`, `away`, `typing`, or a newer value."""
    revision: int
    ttl_ms: int


class PresenceChanged(Event, tag="presence.changed"):
    payload: PresencePayload


class PushKey(Model):
    public_key: str
    """The `applicationServerKey`, in base64url."""


class PushSubscription(Model):
    subscription_id: str
    service: str
    """The endpoint's host."""
    user_agent: str
    preview: bool
    renewed_at: datetime


class PushSubscriptionList(Model):
    subscriptions: list[PushSubscription]


class ReactionCount(Model):
    reaction: str
    count: int


class ReactionPayload(Model):
    """`reaction.changed`: one member's change, and the counts as they are now."""

    message_id: str
    scope_id: str
    seq: int
    author_member_id: str
    member_id: str
    reaction: str
    added: bool
    reactions: list[ReactionCount]
    reaction_revision: int
    activity_seq: int
    """Read once `lastReadActivitySeq` reaches it."""


class ReactionChanged(Event, tag="reaction.changed"):
    payload: ReactionPayload


class Reactions(Model):
    reactions: list[ReactionCount]
    reaction_revision: int
    own: list[str]
    """The caller's reactions to this message."""


class Reactor(Model):
    member_id: str
    reaction: str


class Reactors(Model):
    reactors: list[Reactor]
    """In the order given. The counts show if there are more."""


class ReadCheck(Model):
    has_new: bool
    last_seq: int


class ReadState(Model):
    scope_id: str
    member_id: str
    last_read_seq: int
    last_read_activity_seq: int
    revision: int
    peers: dict[str, int]
    """In a DM, how far each other one has read."""


class ReadPayload(Model):
    """`read_state.changed`. Only the reader's own devices get the fields after `readSeq`."""

    scope_id: str
    member_id: str
    read_seq: int
    read_state: ReadState | None = None
    has_unread: bool | None = None
    has_mention: bool | None = None


class ReadStateChanged(Event, tag="read_state.changed"):
    payload: ReadPayload


class ReceivedReaction(Model):
    member_id: str
    reaction: str
    seq: int
    """Of the caller's message."""
    activity_seq: int
    """Read once `lastReadActivitySeq` reaches it."""


class ReceivedReactions(Model):
    reactions: list[ReceivedReaction]
    """Newest first."""


class RemovalPayload(Model):
    """`scope.removed`: forget the scope and its threads."""

    scope_id: str
    revision: int


class Retention(Model):
    days: int | None
    """The workspace's or the channel's own setting."""
    effective_days: int | None
    """After how many days messages go here. Null: never."""


class RetentionPreview(Model):
    """Add up the pages."""

    messages: int
    """With replies, and those marked as deleted."""
    next_cursor: str | None
    """Null on the last page. A page before it may be short."""


Role: TypeAlias = str
"""`admin`, `guest`, `member`, `owner`, or a newer value."""


class ImportedPerson(Model):
    """A member whom nobody has claimed yet."""

    member_id: str
    name: str
    email: str | None
    role: Role


class Invitation(Model):
    invitation_id: str
    role: Role
    scope_ids: list[str]
    max_uses: int | None
    uses: int
    created_by: str
    created_at: datetime
    expires_at: datetime
    member_id: str | None = None
    """The imported person it is for."""


class CreatedInvitation(Invitation, kw_only=True):
    code: str
    """Not listed later: only its hash is stored."""
    url: str


class InvitationPreview(Model):
    workspace_name: str
    invited_by: str
    """A name."""
    role: Role
    expires_at: datetime
    member_name: str | None = None
    """The imported person it is for."""


class Member(Model):
    member_id: str
    user_id: str | None
    kind: str
    """`agent`, `human`, `service`, or a newer value."""
    name: str
    role: Role
    removed: bool
    status: str | None = None
    title: str | None = None
    picture_id: str | None = None
    deactivated: bool = False
    """Still a member, but cannot sign in."""
    created_by: str | None = None
    """Who added an agent or a service account."""


class MembershipPayload(Model):
    """
    `membership.changed`: the viewer's role in the workspace. It also follows a person's
    erasure: drop the names that you hold, and the messages of scopes that do not stream.
    """

    member_id: str
    viewer_role: Role
    revision: int


class MembershipChanged(Event, tag="membership.changed"):
    payload: MembershipPayload


class ScopeRemoved(Event, tag="scope.removed"):
    payload: RemovalPayload


class ScopeTail(Model):
    scope_id: str
    last_seq: int


ScopeType: TypeAlias = str
"""`channel`, `dm`, `thread`, or a newer value."""


class Session(Model):
    token_id: str
    device: str | None
    """From the `User-Agent` that signed in."""
    created_at: datetime
    expires_at: datetime | None
    current: bool


class Sessions(Model):
    sessions: list[Session]
    """Newest first."""


class SignInLink(Model):
    code: str
    url: str
    expires_at: datetime


class SignInMethods(Model):
    password: bool
    sso: bool


class SignedIn(Model):
    user_id: str
    token_id: str
    token: str
    """The session's. Shown once: only its hash is stored."""
    expires_at: datetime
    device_key: str | None = None


class StartedSso(Model):
    url: str
    """The provider's page, to send the browser to."""
    flow: str
    """A secret that ties the sign-in to the browser that began it."""


class TextRange(Model):
    """From `start` up to but not including `end`, counted in Unicode code points."""

    start: int
    end: int


class Excerpt(Model):
    """Up to about 260 characters of the body or of a file's name, with … where it is cut."""

    text: str
    ranges: list[TextRange]


class ThreadBadge(Model):
    scope_id: str
    reply_count: int
    last_reply_at: datetime


class Message(Model):
    """
    `reactionRevision` covers the reactions, and `revision` all else, but for the text that is
    appended while `state` is `streaming`.
    """

    message_id: str
    scope_id: str
    seq: int
    revision: int
    author_member_id: str
    body: str | None
    """Null once deleted."""
    created_at: datetime
    edited_at: datetime | None
    deleted: bool
    client_message_id: str | None
    reactions: list[ReactionCount]
    reaction_revision: int
    thread: ThreadBadge | None
    state: str | None = None
    mentions: list[str] | None = None
    actions: list[Action] | None = None
    actor_ids: list[str] | None = None
    decision: Decision | None = None
    files: list[File] = field(default_factory=list)


class Activity(Model):
    """Something other than a new message. `message` is the one concerned, as it is now."""

    activity_seq: int
    type: str
    """
    `conversation.upserted`, `membership.changed`, `message.created`, `message.deleted`,
    `message.updated`, `presence.changed`, `reaction.changed`, `read_state.changed`,
    `scope.removed`, `scope.upserted`, `thread.updated`, or a newer value.
    """
    actor_member_id: str
    created_at: datetime
    message: Message | None
    reaction: str | None
    added: bool | None
    """For a reaction: given, or taken back."""


class Conversation(Model):
    """
    A joined scope's entry in the caller's list. Its last message is the newest one since the
    caller joined, deleted or not.
    """

    conversation_id: str
    scope_id: str
    kind: ScopeType
    pinned: bool
    archived: bool
    revision: int
    sort_at: datetime
    last_message_id: str | None
    last_message_seq: int | None
    last_message: Message | None


class ConversationPayload(Model):
    """`conversation.upserted`"""

    conversation: Conversation


class ConversationUpserted(Event, tag="conversation.upserted"):
    payload: ConversationPayload


class Delivery(Model):
    """A message for an agent, as it is now. Each new connection gets it again until it is acked."""

    delivery_id: str
    """Opaque; the same in a repeat."""
    agent_member_id: str
    scope_id: str
    seq: int
    message: Message
    reason: str
    """`auto-wake`, `dm`, `mention`, or a newer value."""
    scope_type: ScopeType
    parent_scope_id: str | None
    parent_message_id: str | None
    attempts: int = 0
    """How many the agent has begun."""
    cause: str | None = None
    """Why a `mention` wakes it, unless the send mentions it."""


class KeptThreads(Model):
    messages: list[Message]
    """The threads' roots, newest first."""
    next_before_seq: int | None
    """Null on the last page."""


class Mention(Model):
    message_id: str
    scope_id: str
    seq: int
    message: Message
    unread: bool


class MessagePage(Model):
    messages: list[Message]
    has_more: bool


class AgentHistory(MessagePage):
    activities: list[Activity]
    next_activity_seq: int
    """The next call's `after_activity_seq`."""
    has_more_activities: bool


class MessagePayload(Model):
    """`message.created`, `message.updated`, `message.deleted`: the message as it is now."""

    message: Message


class MessageCreated(Event, tag="message.created"):
    payload: MessagePayload


class MessageDeleted(Event, tag="message.deleted"):
    payload: MessagePayload


class MessageUpdated(Event, tag="message.updated"):
    payload: MessagePayload


class SearchResult(Model):
    message_id: str
    scope_id: str
    seq: int
    message: Message
    excerpt: Excerpt | None = None


class SearchPage(Model):
    """A page may be short, or empty, and still have a `nextCursor`."""

    results: list[SearchResult]
    next_cursor: str | None
    partial: bool = False
    notice: str | None = None


class Sent(Model):
    message: Message
    scope: ScopeTail
    not_in_scope: list[str] | None = None


class SyncedScope(Model):
    scope_id: str
    messages: list[Message]
    activities: list[Event]
    """Every other event, in order."""
    next_seq: int
    has_more: bool
    removed: bool
    viewer_role: Role | None = None
    """The member's role when the page was read."""


class ThreadPage(MessagePage):
    scope_id: str | None
    """Null until the first reply."""
    reply_count: int
    last_reply_at: datetime | None


class ThreadPayload(Model):
    """
    `thread.updated`: a message's badge as it is now. Its text has not changed since the last
    event that held it. Only for sockets with the subprotocol agentteam.v2.
    """

    message_id: str
    scope_id: str
    seq: int
    revision: int
    thread: ThreadBadge


class ThreadUpdated(Event, tag="thread.updated"):
    payload: ThreadPayload


class TokenSummary(Model):
    token_id: str
    created_at: datetime
    kind: str | None = None
    name: str | None = None
    read_only: bool = False
    expires_at: datetime | None = None


class TokenOwner(Model):
    token: TokenSummary
    owner_id: str
    """A user, a machine, an agent or a service account."""
    owner_name: str
    workspace_id: str | None
    """Null for a user."""
    works: bool
    """False once it has expired, or its owner has gone."""


class User(Model):
    user_id: str
    name: str
    title: str | None
    picture_id: str | None
    active: bool
    may_create_workspaces: bool
    """True for everyone, unless the operator has limited it."""
    created_at: datetime


class ChangedUser(User):
    created: CreationPage | None
    """With `active: false`, the first page of what the user created."""


class UserErasurePreview(Model):
    subject_id: str
    """The id of the user, channel or workspace."""
    name: str
    counts: dict[str, int]
    is_partial: bool
    """Counting stopped early: there may be more."""
    ownerless_workspace_ids: list[str]
    """The workspaces whose only owner this is."""


class Utterance(Model):
    """A message as a model should read it."""

    message_id: str
    author_member_id: str
    author_name: str
    text: str
    """The body, with `@name` for mentions, then files."""
    created_at: datetime
    files: list[File] = field(default_factory=list)


class Attempt(Model):
    agent_name: str
    message: Message
    history: list[Utterance]
    """It ends with the delivery's message."""
    answer: Message | None
    """The agent's message whose `clientMessageId` is the `deliveryId`."""


Visibility: TypeAlias = str
"""`private`, `public`, or a newer value."""


class Scope(Model):
    """
    A channel, DM or thread as the caller sees it. The tails, `hasUnread` and `hasMention`
    change without `revision`.
    """

    scope_id: str
    workspace_id: str
    conversation_id: str
    type: ScopeType
    name: str | None
    topic: str | None
    visibility: Visibility
    archived: bool
    created_by: str
    created_at: datetime
    member_count: int
    member_ids: list[str] | None
    """A DM's people."""
    parent_scope_id: str | None
    parent_message_id: str | None
    joined: bool
    notification: Notification
    effective_from_seq: int | None
    """The first message that streams to the caller."""
    revision: int
    last_seq: int
    last_activity_seq: int
    has_unread: bool
    has_mention: bool = False
    floor_seq: int = 0
    """Messages through this `seq` are purged: drop any copies."""


class ScopePayload(Model):
    """`scope.upserted`"""

    scope: Scope
    read_state: ReadState
    sort_at: datetime | None = None


class ScopeUpserted(Event, tag="scope.upserted"):
    payload: ScopePayload


KnownEvent: TypeAlias = (
    MessageCreated
    | MessageUpdated
    | MessageDeleted
    | ThreadUpdated
    | ReactionChanged
    | ScopeUpserted
    | ScopeRemoved
    | ConversationUpserted
    | ReadStateChanged
    | MembershipChanged
    | PresenceChanged
)


class Snapshot(Model):
    """The first conversations, with their scopes, newest messages and read state by scope id."""

    workspace_id: str
    member_id: str
    viewer_role: Role
    stream_cursor: str
    snapshot_event_seq: int
    cursor_generation: str
    server_time: datetime
    scopes: list[Scope]
    conversations: list[Conversation]
    messages: dict[str, list[Message]]
    read_state: dict[str, ReadState]
    next_cursor: str | None
    """Continues `GET …/conversations`."""
    snapshot_version: str = ""
    is_person: bool = True
    """Whether `<@channel>` mentions the caller."""


class Webhook(Model):
    webhook_id: str
    scope_id: str
    member_id: str
    """The author of its messages."""
    name: str
    created_by: str
    created_at: datetime


class WebhookList(Model):
    webhooks: list[Webhook]


class WorkspaceInfo(Model):
    workspace_id: str
    name: str
    member_id: str
    role: Role
    has_unread: bool | None
    """Null with `includeUnread=false`."""
