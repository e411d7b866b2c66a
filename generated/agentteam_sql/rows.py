# Generated from sql/ and queries/ by `make generate`. Do not edit.
# ruff: noqa: A001, A002, E501, RUF002, RUF100
"""Row classes."""

from typing import Literal

import msgspec


class ActivityListTimesRow(msgspec.Struct, gc=False, order=True):
    scope_id: str
    seq: int
    pos: int
    created_at: int


class AuditEntry(msgspec.Struct, gc=False, order=True):
    id: str
    workspace_id: str
    user_id: str | None
    created_at: int
    action: str
    actor_id: str
    actor_user_id: str | None
    token_id: str | None
    by_operator: bool
    subject_id: str
    details: str


class AuthToken(msgspec.Struct, gc=False, order=True):
    id: str
    digest: bytes
    owner_id: str
    created_at: int
    kind: Literal["api", "session", "borrowed"]
    name: str | None
    read_only: bool
    expires_at: int | None


class AuthoredListInRangesRow(msgspec.Struct, gc=False, order=True):
    scope_id: str
    seq: int
    id: str
    is_deleted: bool


class Backfill(msgspec.Struct, gc=False, order=True):
    name: str
    resume_after: str
    finished: bool
    revision: int
    lease_ends_at: int


class ChannelName(msgspec.Struct, gc=False, order=True):
    name_id: str
    scope_id: str


class ClientPosition(msgspec.Struct, gc=False, order=True):
    member_id: str
    client_id: str
    event_seq: int
    updated_at: int


class ClientRequest(msgspec.Struct, gc=False, order=True):
    id: str
    digest: bytes
    created_at: int


class ConversationListBeforeRow(msgspec.Struct, gc=False, order=True):
    scope_id: str
    sort_key: int


class Creation(msgspec.Struct, gc=False, order=True):
    id: str
    workspace_id: str
    kind: str
    name: str | None
    creator_user_id: str | None
    creator_member_id: str | None
    created_at: int


class DefaultChannel(msgspec.Struct, gc=False, order=True):
    workspace_id: str
    scope_ids: str


class DomainJoin(msgspec.Struct, gc=False, order=True):
    user_id: str
    workspace_id: str


class DraftListTimesRow(msgspec.Struct, gc=False, order=True):
    scope_id: str
    message_id: str
    appended_at: int


class EmbeddedBody(msgspec.Struct, gc=False, order=True):
    scope_id: str
    seq: int
    body_digest: str


class EmbeddingQueueAddParams(msgspec.Struct, gc=False, order=True):
    scope_id: str
    after_seq: int
    through_seq: int
    pos: int
    home_id: str


class EmbeddingRun(msgspec.Struct, gc=False, order=True):
    scope_id: str
    after_seq: int
    through_seq: int
    pos: int
    lease_ends_at: int
    home_id: str


class EndpointListRow(msgspec.Struct, gc=False, order=True):
    machine_id: str
    workspace_id: str
    key_id: str
    retry_at: int


class Erasure(msgspec.Struct, gc=False, order=True):
    id: str
    kind: Literal["user", "channel", "workspace"]
    workspace_id: str
    requested_by: str
    created_at: int
    stage: str
    resume_after: str
    counts: str
    finished_at: int
    revision: int
    lease_ends_at: int


class ExportGetAuditEntryRow(msgspec.Struct, gc=False, order=True):
    actor_id: str
    created_at: int


class File(msgspec.Struct, gc=False, order=True):
    id: str
    workspace_id: str
    scope_id: str
    member_id: str
    state: Literal["unsent", "sent", "deleted"]
    name: str
    size: int
    content_type: str
    width: int
    height: int
    message_scope_id: str | None
    message_id: str | None
    created_at: int
    pending_id: str


class Head(msgspec.Struct, gc=False, order=True):
    member_id: str
    folded_event_seq: int
    folded_nonce: int
    member_revision: int
    floor_event_seq: int
    floor_nonce: int
    latest_member_revision: int


class HeadSaveParams(msgspec.Struct, gc=False, order=True):
    member_id: str
    folded_event_seq: int
    folded_nonce: int
    member_revision: int


class ImConversationIndex(msgspec.Struct, gc=False, order=True):
    member_id: str
    scope_id: str
    sort_key: int


class ImStreamCursor(msgspec.Struct, gc=False, order=True):
    member_id: str
    client_id: str
    acked_event_seq: int
    fence_event_seq: int
    cursor_generation: str
    updated_at: int
    acked_event_id: str
    acked_event_id_seq: int


class ImStreamEvent(msgspec.Struct, gc=False, order=True):
    member_id: str
    first_event_seq: int
    last_event_seq: int
    nonce: int
    segments: str
    created_at: int


class ImStreamPosition(msgspec.Struct, gc=False, order=True):
    member_id: str
    scope_id: str
    epoch: int
    is_open: bool
    seq: int
    activity_seq: int
    membership_revision: int
    event_seq: int


class Import(msgspec.Struct, gc=False, order=True):
    workspace_id: str
    source_id: str
    plan_id: str
    batches_done: int
    report: str | None


class ImportedPeople(msgspec.Struct, gc=False, order=True):
    member_id: str
    workspace_id: str
    email: str | None
    email_id: str | None


class IncomingWebhook(msgspec.Struct, gc=False, order=True):
    id: str
    workspace_id: str
    scope_id: str
    digest: bytes
    created_by: str
    created_at: int


class Invitation(msgspec.Struct, gc=False, order=True):
    id: str
    workspace_id: str
    digest: bytes
    salt: bytes
    role: Literal["owner", "admin", "member", "guest"]
    scope_ids: str
    max_uses: int | None
    uses: int
    created_by: str
    created_at: int
    expires_at: int
    member_id: str | None


class Machine(msgspec.Struct, gc=False, order=True):
    id: str
    workspace_id: str
    name: str
    daemon_version: str
    created_at: int


class MachineAgent(msgspec.Struct, gc=False, order=True):
    machine_id: str
    member_id: str
    chain: int
    agent_wakes: int
    agent_woke_at: int


class MachineDaemon(msgspec.Struct, gc=False, order=True):
    machine_id: str
    generation: int
    online_until: int
    working: str


class MachineEndpoint(msgspec.Struct, gc=False, order=True):
    machine_id: str
    workspace_id: str
    url: str
    key_id: str
    daemon_version: str
    created_at: int
    failures: int
    retry_at: int
    last_error: str | None


class MemberScopeSyncDirty(msgspec.Struct, gc=False, order=True):
    member_id: str
    scope_id: str
    revision: int


class Membership(msgspec.Struct, gc=False, order=True):
    member_id: str
    scope_id: str
    state: Literal["left", "joined", "following"]
    effective_from_seq: int
    effective_from_activity_seq: int
    parent_epoch: int
    joined_at: int
    last_read_seq: int
    last_read_activity_seq: int
    latest_reaction_seq: int
    pinned: bool
    archived: bool
    revision: int
    read_revision: int
    list_revision: int
    settings_revision: int
    notification: Literal["active", "quiet", "mute", "auto-wake", "no-wake"] | None
    mention_seq: int | None
    mention_activity_seq: int | None
    mention_pos: int | None


class MembershipListBehindRow(msgspec.Struct, gc=False, order=True):
    behind_id: str
    last_id: str
    memberships: int


class MembershipListRostersRow(msgspec.Struct, gc=False, order=True):
    member_id: str
    scope_id: str


class MembershipLockRow(msgspec.Struct, gc=False, order=True):
    member_id: str
    scope_id: str


class MentionListCandidatesRow(msgspec.Struct, gc=False, order=True):
    scope_id: str
    seq: int
    id: str
    may_mention: bool


class MentionListOfMessagesRow(msgspec.Struct, gc=False, order=True):
    scope_id: str
    seq: int
    target_id: str


class MentionMarkSaveParams(msgspec.Struct, gc=False, order=True):
    member_id: str
    scope_id: str
    mention_seq: int | None
    mention_activity_seq: int | None
    mention_pos: int | None


class MessageDraft(msgspec.Struct, gc=False, order=True):
    scope_id: str
    message_id: str
    seq: int
    author_member_id: str
    characters: int
    tail: str
    appended_at: int


class MessageListLinksRow(msgspec.Struct, gc=False, order=True):
    seq: int
    author_member_id: str
    prior_seq: int
    prior_other_seq: int
    is_deleted: bool


class MessageListReactionsRow(msgspec.Struct, gc=False, order=True):
    scope_id: str
    id: str
    reactions: str | None


class MessageListSizesInRangesRow(msgspec.Struct, gc=False, order=True):
    scope_id: str
    seq: int
    size: int


class MessageListStoredRow(msgspec.Struct, gc=False, order=True):
    scope_id: str
    id: str


class MessageListTimesRow(msgspec.Struct, gc=False, order=True):
    scope_id: str
    seq: int
    created_at: int


class MessageListUndeletedRow(msgspec.Struct, gc=False, order=True):
    scope_id: str
    id: str
    seq: int


class MessageMention(msgspec.Struct, gc=False, order=True):
    scope_id: str
    seq: int
    target_id: str
    author_member_id: str
    activity_seq: int
    created_at: int
    withdrawn: bool


class MessagePiece(msgspec.Struct, gc=False, order=True):
    scope_id: str
    seq: int
    start_offset: int
    piece: str


class MessageState(msgspec.Struct, gc=False, order=True):
    scope_id: str
    seq: int
    created_at: int
    revision: int
    edited_at: int | None
    is_deleted: bool


class MessageSummary(msgspec.Struct, gc=False, order=True):
    scope_id: str
    seq: int
    revision: int
    edited_at: int | None
    reactions: str | None
    reaction_revision: int
    reply_count: int
    last_reply_at: int | None


class MessageSyncCursor(msgspec.Struct, gc=False, order=True):
    member_id: str
    client_id: str
    event_seq: int
    updated_at: int


class MessageTrace(msgspec.Struct, gc=False, order=True):
    scope_id: str
    seq: int
    id: str
    extras: str | None
    is_deleted: bool


class OutboxGetNextMachineRow(msgspec.Struct, gc=False, order=True):
    machine_id: str
    created_at: int


class OutboxInsertParams(msgspec.Struct, gc=False, order=True):
    machine_id: str
    created_at: int
    scope_id: str
    seq: int
    agent_member_id: str
    reason: Literal["dm", "mention", "auto-wake"]
    chain: int | None
    cause: Literal["edit", "reply", "action"] | None


class Password(msgspec.Struct, gc=False, order=True):
    user_id: str
    login_id: str
    login: str
    password_hash: str | None


class PendingJoin(msgspec.Struct, gc=False, order=True):
    member_id: str
    scope_id: str
    workspace_id: str
    is_invited: bool


class PurgeListMessagesRow(msgspec.Struct, gc=False, order=True):
    seq: int
    id: str
    last_reply_at: int | None
    extras: str | None
    is_deleted: bool
    client_message_id: str | None
    first_body_digest: str | None


class PushListOfUsersRow(msgspec.Struct, gc=False, order=True):
    id: str
    user_id: str


class PushListTokensRow(msgspec.Struct, gc=False, order=True):
    id: str
    expires_at: int | None


class PushListUsersRow(msgspec.Struct, gc=False, order=True):
    id: str
    active: bool


class PushSubscription(msgspec.Struct, gc=False, order=True):
    id: str
    user_id: str
    token_id: str | None
    endpoint: str
    public_key: bytes
    auth_secret: bytes
    preview_until: int | None
    user_agent: str
    renewed_at: int


class ReactionListMessagesRow(msgspec.Struct, gc=False, order=True):
    scope_id: str
    message_seq: int


class RetentionPolicy(msgspec.Struct, gc=False, order=True):
    workspace_id: str
    scope_id: str
    days: int
    due_at: int


class SchemaHistory(msgspec.Struct, gc=False, order=True):
    version: int
    name: str
    checksum: str
    applied_at: int


class SchemaMigration(msgspec.Struct, gc=False, order=True):
    version: int
    name: str
    applied_at: int


class Scope(msgspec.Struct, gc=False, order=True):
    id: str
    workspace_id: str
    type: Literal["channel", "dm", "thread"]
    visibility: Literal["private", "public"]
    name: str | None
    topic: str | None
    dm_member_ids: str | None
    parent_scope_id: str | None
    parent_message_id: str | None
    created_by: str
    created_at: int
    archived: bool
    restored_seq: int
    restored_activity_seq: int
    member_count: int
    is_large: bool
    revision: int
    roster_pos: int
    version: int
    latest_seq: int
    latest_activity_seq: int
    latest_message_at: int
    live_seq: int
    live_author_id: str
    live_other_seq: int
    markers_armed: bool
    search_queued: bool
    mention_pos: int
    channel_mentions: str | None
    floor_seq: int
    floor_activity_seq: int
    erased_pos: int


class ScopeActivityEvent(msgspec.Struct, gc=False, order=True):
    scope_id: str
    pos: int
    seq: int
    kind: Literal["message", "reacted", "unreacted", "scope", "read"]
    actor_member_id: str
    message_seq: int
    revision: int
    reaction: str | None
    created_at: int


class ScopeAgent(msgspec.Struct, gc=False, order=True):
    scope_id: str
    member_id: str
    machine_id: str


class ScopeFanoutOutbox(msgspec.Struct, gc=False, order=True):
    machine_id: str
    created_at: int
    scope_id: str
    seq: int
    agent_member_id: str
    reason: Literal["dm", "mention", "auto-wake"]
    chain: int | None
    status: Literal["queued", "sent"]
    attempts: int
    cause: Literal["edit", "reply", "action"] | None


class ScopeListNamesRow(msgspec.Struct, gc=False, order=True):
    id: str
    workspace_id: str
    visibility: Literal["private", "public"]
    name: str | None


class ScopeMembership(msgspec.Struct, gc=False, order=True):
    member_id: str
    scope_id: str
    state: Literal["left", "joined", "following"]
    effective_from_seq: int
    effective_from_activity_seq: int
    parent_epoch: int
    joined_at: int
    last_read_seq: int
    last_read_activity_seq: int
    latest_reaction_seq: int
    pinned: bool
    archived: bool
    revision: int
    read_revision: int
    list_revision: int
    settings_revision: int


class ScopeMessage(msgspec.Struct, gc=False, order=True):
    scope_id: str
    seq: int
    id: str
    workspace_id: str
    author_member_id: str
    client_message_id: str | None
    body: str | None
    created_at: int
    prior_seq: int
    prior_other_seq: int
    revision: int
    edited_at: int | None
    first_body_digest: str | None
    reactions: str | None
    reaction_revision: int
    reply_count: int
    last_reply_at: int | None
    extras: str | None


class ScopeMessageReaction(msgspec.Struct, gc=False, order=True):
    scope_id: str
    message_seq: int
    member_id: str
    reaction: str
    notify_member_id: str
    activity_seq: int


class ScopeNotificationSetting(msgspec.Struct, gc=False, order=True):
    member_id: str
    scope_id: str
    mode: Literal["active", "quiet", "mute", "auto-wake", "no-wake"]
    mention_seq: int | None
    mention_activity_seq: int | None
    mention_pos: int | None


class ScopePurge(msgspec.Struct, gc=False, order=True):
    scope_id: str
    before_at: int


class ScopeSize(msgspec.Struct, gc=False, order=True):
    id: str
    type: Literal["channel", "dm", "thread"]
    latest_seq: int
    floor_seq: int
    erased_pos: int


class ScopeVersion(msgspec.Struct, gc=False, order=True):
    id: str
    version: int


class ScrubRange(msgspec.Struct, gc=False, order=True):
    scope_id: str
    after_seq: int
    through_seq: int


class SearchBlob(msgspec.Struct, gc=False, order=True):
    home_id: str
    number: int
    size: int
    content: bytes | None


class SearchBlock(msgspec.Struct, gc=False, order=True):
    home_id: str
    block: int
    docs: bytes


class SearchEmbedding(msgspec.Struct, gc=False, order=True):
    scope_id: str
    seq: int
    model: str
    body_digest: str
    embedding: bytes


class SearchEmbeddingQueue(msgspec.Struct, gc=False, order=True):
    scope_id: str
    after_seq: int
    through_seq: int
    pos: int
    lease_ends_at: int
    home_id: str


class SearchHead(msgspec.Struct, gc=False, order=True):
    home_id: str
    open_block: int
    spans: bytes


class SearchHomeListNamesRow(msgspec.Struct, gc=False, order=True):
    id: str
    name: str | None
    dm_member_ids: str | None


class SearchMemberListNamesRow(msgspec.Struct, gc=False, order=True):
    id: str
    name: str


class SearchProgress(msgspec.Struct, gc=False, order=True):
    home_id: str
    scope_id: str
    seq: int
    pos: int
    activity_seq: int


class SearchQueue(msgspec.Struct, gc=False, order=True):
    home_id: str
    scope_id: str
    seq: int
    pos: int
    activity_seq: int


class SearchScopeListRow(msgspec.Struct, gc=False, order=True):
    id: str
    parent_scope_id: str | None
    latest_seq: int


class SearchScrubQueue(msgspec.Struct, gc=False, order=True):
    scope_id: str
    after_seq: int
    through_seq: int


class SearchShelf(msgspec.Struct, gc=False, order=True):
    home_id: str
    shelf: int
    part: int
    terms: bytes


class SearchSketchBlock(msgspec.Struct, gc=False, order=True):
    home_id: str
    block: int
    sketches: bytes


class SearchSketchHead(msgspec.Struct, gc=False, order=True):
    home_id: str
    blocks: bytes


class SearchSketchPlace(msgspec.Struct, gc=False, order=True):
    scope_id: str
    seq: int
    block: int
    body_digest: str


class SearchVector(msgspec.Struct, gc=False, order=True):
    scope_id: str
    seq: int
    model: str
    body_digest: str
    embedding: str


class Server(msgspec.Struct, gc=False, order=True):
    id: str
    beat: int
    hints_published: int
    stopped: bool
    schema_version: int


class ServerSecret(msgspec.Struct, gc=False, order=True):
    name: str
    secret: str


class SignInLink(msgspec.Struct, gc=False, order=True):
    id: str
    digest: bytes
    user_id: str
    token_id: str | None
    expires_at: int


class StrayPicture(msgspec.Struct, gc=False, order=True):
    id: str
    created_at: int


class SummaryListPlacesRow(msgspec.Struct, gc=False, order=True):
    scope_id: str
    seq: int


class TokenAuthenticateRow(msgspec.Struct, gc=False, order=True):
    digest: bytes
    owner_id: str
    kind: Literal["api", "session", "borrowed"]
    read_only: bool
    expires_at: int | None
    active: bool | None


class User(msgspec.Struct, gc=False, order=True):
    id: str
    name: str
    created_at: int
    active: bool
    may_create_workspaces: bool
    title: str | None
    picture_id: str | None


class VectorListDistancesRow(msgspec.Struct, gc=False, order=True):
    scope_id: str
    seq: int
    body_digest: str
    distance: float


class WitnessListMembershipsRow(msgspec.Struct, gc=False, order=True):
    member_id: str
    scope_id: str
    revision: int


class WitnessListStreamRowsRow(msgspec.Struct, gc=False, order=True):
    member_id: str
    first_event_seq: int
    nonce: int


class Workspace(msgspec.Struct, gc=False, order=True):
    id: str
    name: str
    owner_count: int
    created_at: int


class WorkspaceEventCursor(msgspec.Struct, gc=False, order=True):
    member_id: str
    folded_event_seq: int
    folded_nonce: int
    member_revision: int
    floor_event_seq: int
    floor_nonce: int


class WorkspaceMember(msgspec.Struct, gc=False, order=True):
    id: str
    workspace_id: str
    user_id: str | None
    kind: Literal["human", "agent", "service"]
    machine_id: str | None
    name: str
    role: Literal["owner", "admin", "member", "guest"]
    state: Literal["active", "leaving", "removed"]
    revision: int
    created_at: int
