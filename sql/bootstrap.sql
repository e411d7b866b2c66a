-- AgentTeam IM: the whole current schema, for TiDB and MySQL 8.4.
-- The server builds the same tables from schema/; this file is the one to review.
--
-- Rules that hold for every table:
--
-- * Nothing orders a workspace. Messages are numbered within a scope and events within a
--   member's stream; no counter, AUTO_INCREMENT or timestamp spans more than that.
-- * Ids are a prefix and 80 random or hashed bits. Keys start with a scope or member id, so a
--   workspace's writes scatter over TiDB's regions, and such a key belongs to one workspace.
-- * Primary keys are clustered, and are the order in which the rows are read.
-- * No foreign keys: on TiDB a child's write would lock its parent exclusively.
-- * Text compares byte for byte (utf8mb4_0900_bin), so that distinct emoji stay distinct.
-- * A column named *_at holds milliseconds since 1970 UTC, for display and expiry only.

-- The migrations that a server must know to run here: each applied migration adds the one that
-- its `runs-beside` line names. A server that finds an unknown one will not start.
CREATE TABLE IF NOT EXISTS schema_migrations (
  version INT NOT NULL,
  name VARCHAR(200) NOT NULL,
  applied_at BIGINT NOT NULL,
  PRIMARY KEY (version) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

-- Every file of schema/ that has been applied. A server whose own file differs will not start.
CREATE TABLE IF NOT EXISTS schema_history (
  version INT NOT NULL,
  name VARCHAR(200) NOT NULL,
  -- The file's SHA-256.
  checksum VARCHAR(64) NOT NULL,
  applied_at BIGINT NOT NULL,
  PRIMARY KEY (version) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

-- How far each change to existing data has got. Servers work through them a batch at a time.
CREATE TABLE IF NOT EXISTS backfills (
  name VARCHAR(64) NOT NULL,
  -- The last key that is done; empty at the start.
  resume_after VARCHAR(200) NOT NULL,
  finished BOOLEAN NOT NULL,
  -- Rises with every write, so that a slow server cannot undo a restart.
  revision BIGINT NOT NULL,
  -- A lease: no other server works on this row until then.
  lease_ends_at BIGINT NOT NULL,
  PRIMARY KEY (name) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

-- One job for each user, channel or workspace that is being erased. Servers work through them a
-- batch at a time. The row stays afterwards, as the record; it holds no name.
CREATE TABLE IF NOT EXISTS erasures (
  -- The id of what is erased.
  id VARCHAR(24) NOT NULL,
  kind ENUM('user', 'channel', 'workspace') NOT NULL,
  -- Empty for a user.
  workspace_id VARCHAR(24) NOT NULL,
  -- A user, a member that is a program, or 'operator'. They may see its progress.
  requested_by VARCHAR(24) NOT NULL,
  created_at BIGINT NOT NULL,
  -- The stage that is under way, and the place in it. Both are empty at the start and at the end.
  stage VARCHAR(40) NOT NULL,
  resume_after VARCHAR(500) NOT NULL,
  -- A JSON object: how many things of each kind have gone.
  counts TEXT NOT NULL,
  -- 0 until then.
  finished_at BIGINT NOT NULL,
  -- As in backfills.
  revision BIGINT NOT NULL,
  lease_ends_at BIGINT NOT NULL,
  PRIMARY KEY (id) /*T![clustered_index] CLUSTERED */,
  -- Finds the unfinished ones.
  KEY by_finish (finished_at, id)
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

-- Random values that all servers must share: the key that signs sync cursors, and the name of
-- this database's history, from which cursor generations derive. Read once, at start.
CREATE TABLE IF NOT EXISTS server_secrets (
  name VARCHAR(32) NOT NULL,
  secret VARCHAR(64) NOT NULL,
  PRIMARY KEY (name) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

-- ---------------------------------------------------------------------------------------------
-- Identity

-- People. One user may be a member of many workspaces.
CREATE TABLE IF NOT EXISTS users (
  id VARCHAR(24) NOT NULL,
  name VARCHAR(100) NOT NULL,
  created_at BIGINT NOT NULL,
  -- A deactivated user's tokens are refused. Their memberships and messages stay.
  active BOOLEAN NOT NULL DEFAULT TRUE,
  -- Counts only where the operator has limited who creates workspaces.
  may_create_workspaces BOOLEAN NOT NULL DEFAULT FALSE,
  -- The profile, which tells namesakes apart.
  title VARCHAR(100),
  picture_id VARCHAR(24),
  PRIMARY KEY (id) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

-- Profile pictures that may be in the file store although no user has them: those being uploaded,
-- and, with a time of 0, those that were replaced. The sweep deletes their bytes.
CREATE TABLE IF NOT EXISTS stray_pictures (
  id VARCHAR(24) NOT NULL,
  created_at BIGINT NOT NULL,
  PRIMARY KEY (id) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

-- Bearer tokens, of which only the SHA-256 is kept. The id is the digest's first 80 bits, so a
-- presented token is found by primary key. Revoking deletes the row.
CREATE TABLE IF NOT EXISTS auth_tokens (
  id VARCHAR(24) NOT NULL,
  -- Hashed twice if the token is limited in any way, so that a server which knows no limits refuses it.
  digest VARBINARY(32) NOT NULL,
  -- A user, a machine, or a member that is an agent or a service account: see the id's prefix.
  owner_id VARCHAR(24) NOT NULL,
  created_at BIGINT NOT NULL,
  -- 'session': from signing in. 'borrowed': the operator holds it, to act as its owner.
  kind ENUM('api', 'session', 'borrowed') NOT NULL DEFAULT 'api',
  name VARCHAR(100),
  read_only BOOLEAN NOT NULL DEFAULT FALSE,
  expires_at BIGINT,
  PRIMARY KEY (id) /*T![clustered_index] CLUSTERED */,
  -- Lists an owner's tokens.
  KEY by_owner (owner_id, id),
  -- Lists a user's sessions, however many other tokens they have.
  KEY by_kind (owner_id, kind, id),
  -- Finds expired sessions, to sweep them.
  KEY by_expiry (kind, expires_at, id)
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

-- No message or activity touches this row. It is locked only to rename it, and to change roles, so
-- that two owners cannot demote each other at once. An erasure deletes it before the workspace's other rows.
CREATE TABLE IF NOT EXISTS workspaces (
  id VARCHAR(24) NOT NULL,
  name VARCHAR(100) NOT NULL,
  owner_count INT NOT NULL,
  created_at BIGINT NOT NULL,
  PRIMARY KEY (id) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

-- A person, agent or service account in one workspace. A removed member's row stays, to name the
-- author of old messages; a user who is added again becomes a new member.
CREATE TABLE IF NOT EXISTS workspace_members (
  id VARCHAR(24) NOT NULL,
  workspace_id VARCHAR(24) NOT NULL,
  -- NULL for agents and service accounts, after removal, and until an imported person claims it.
  user_id VARCHAR(24),
  kind ENUM('human', 'agent', 'service') NOT NULL,
  -- Where an agent runs.
  machine_id VARCHAR(24),
  name VARCHAR(100) NOT NULL,
  role ENUM('owner', 'admin', 'member', 'guest') NOT NULL,
  -- 'leaving': has lost access already, but has not yet been removed from every scope.
  state ENUM('active', 'leaving', 'removed') NOT NULL,
  -- Rises when the role changes.
  revision BIGINT NOT NULL,
  created_at BIGINT NOT NULL,
  PRIMARY KEY (id) /*T![clustered_index] CLUSTERED */,
  -- Turns a token's user into a member, lists a user's workspaces, and refuses a second join.
  UNIQUE KEY by_user (user_id, workspace_id),
  -- Pages a workspace's members, and finds removals that a crash interrupted.
  -- allow: hot-key: written only when a member is added or removed
  KEY by_state (state, workspace_id, id)
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

-- Who did what to members, roles, tokens and the like. Written in the action's own transaction,
-- and changed only by erasure. Its times order it for reading, and nothing else: no counter spans it.
CREATE TABLE IF NOT EXISTS audit_entries (
  id VARCHAR(24) NOT NULL,
  -- Empty for what concerns an account and no workspace.
  workspace_id VARCHAR(24) NOT NULL,
  -- The person to whom it was done, if any.
  user_id VARCHAR(24),
  created_at BIGINT NOT NULL,
  action VARCHAR(40) NOT NULL,
  -- A member, a user, or 'operator'.
  actor_id VARCHAR(24) NOT NULL,
  -- The user behind the actor, if that is a person.
  actor_user_id VARCHAR(24),
  token_id VARCHAR(24),
  -- Also set when the operator acted as someone else.
  by_operator BOOLEAN NOT NULL,
  subject_id VARCHAR(24) NOT NULL,
  -- A JSON object.
  details TEXT NOT NULL,
  PRIMARY KEY (id) /*T![clustered_index] CLUSTERED */,
  -- Pages a workspace's log.
  -- allow: hot-key: written only by administration, never by a message or an activity
  -- allow: global-sequence: it sorts a list for people; nothing is allocated or resumed from it
  KEY by_workspace (workspace_id, created_at, id),
  -- Pages what was done to a user.
  KEY by_user (user_id, created_at, id),
  -- Pages what a user did.
  KEY by_actor (actor_user_id, created_at, id)
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

-- Who created each thing that goes on working without them. Removing the thing deletes its row.
CREATE TABLE IF NOT EXISTS creations (
  -- The id of the workspace, machine, agent, service account, webhook or invitation; for a
  -- machine's endpoint, the machine's with the prefix 'ept'.
  id VARCHAR(24) NOT NULL,
  workspace_id VARCHAR(24) NOT NULL,
  kind VARCHAR(24) NOT NULL,
  name VARCHAR(100),
  -- The user, who outlasts their membership; also for what their agents and service accounts create.
  creator_user_id VARCHAR(24),
  creator_member_id VARCHAR(24),
  created_at BIGINT NOT NULL,
  PRIMARY KEY (id) /*T![clustered_index] CLUSTERED */,
  -- Lists what someone created.
  KEY by_creator (creator_user_id, id),
  -- Finds those of an erased workspace.
  -- allow: hot-key: written only by administration, never by a message or an activity
  KEY by_workspace (workspace_id, id)
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

-- One row for each thing that was created with a `clientRequestId`. It tells a retry from another
-- request under the same id, even after the thing has been renamed.
CREATE TABLE IF NOT EXISTS client_requests (
  -- The thing's id: a hash of the caller and their `clientRequestId`.
  id VARCHAR(24) NOT NULL,
  -- The request's SHA-256.
  digest VARBINARY(32) NOT NULL,
  created_at BIGINT NOT NULL,
  PRIMARY KEY (id) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

-- ---------------------------------------------------------------------------------------------
-- Getting in

-- A user's login and password. Those who sign in by link, token or provider have no row.
CREATE TABLE IF NOT EXISTS passwords (
  user_id VARCHAR(24) NOT NULL,
  -- A hash of the login without its case, spaces or Unicode form.
  login_id VARCHAR(24) NOT NULL,
  -- As it was first typed.
  login VARCHAR(254) NOT NULL,
  -- Argon2id, with its salt and costs. NULL once the operator has cleared it.
  password_hash VARCHAR(200),
  PRIMARY KEY (user_id) /*T![clustered_index] CLUSTERED */,
  -- Finds who is signing in, and refuses a second user of one login.
  UNIQUE KEY by_login (login_id)
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

-- One-time links. Using one deletes it, and a new one deletes its user's expired and surplus ones.
CREATE TABLE IF NOT EXISTS sign_in_links (
  -- The first 80 bits of the digest.
  id VARCHAR(24) NOT NULL,
  -- The code's SHA-256.
  digest VARBINARY(32) NOT NULL,
  -- Empty for the link that makes the first account.
  user_id VARCHAR(24) NOT NULL,
  -- The token that asked for it, and that it dies with. NULL for the operator's.
  token_id VARCHAR(24),
  expires_at BIGINT NOT NULL,
  PRIMARY KEY (id) /*T![clustered_index] CLUSTERED */,
  -- Lists a user's links.
  KEY by_user (user_id, id)
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

-- Links into a workspace. Revoking or using up one deletes it, and a new one deletes expired ones.
CREATE TABLE IF NOT EXISTS invitations (
  id VARCHAR(24) NOT NULL,
  workspace_id VARCHAR(24) NOT NULL,
  -- The code's SHA-256.
  digest VARBINARY(32) NOT NULL,
  -- With the request's `clientRequestId`, which is not stored, it gives a retry the same code.
  salt VARBINARY(16) NOT NULL,
  role ENUM('owner', 'admin', 'member', 'guest') NOT NULL,
  -- The channels to join, separated by spaces.
  scope_ids VARCHAR(500) NOT NULL,
  -- NULL for no limit.
  max_uses INT,
  uses INT NOT NULL,
  created_by VARCHAR(24) NOT NULL,
  created_at BIGINT NOT NULL,
  expires_at BIGINT NOT NULL,
  -- The imported person whom its one user becomes. NULL if it makes new members.
  member_id VARCHAR(24),
  PRIMARY KEY (id) /*T![clustered_index] CLUSTERED */,
  -- Pages a workspace's open invitations, and finds its expired ones.
  -- allow: hot-key: written only when an invitation is made or ends
  -- allow: global-sequence: it sorts a list for admins; nothing is allocated or resumed from it
  KEY by_expiry (workspace_id, expires_at, id)
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

-- One row for each workspace that `agentteam import` has made, or is making. Until it has finished,
-- no member of the workspace has a user, so nobody sees it or writes to it.
CREATE TABLE IF NOT EXISTS imports (
  workspace_id VARCHAR(24) NOT NULL,
  -- A hash of the owner and of the export's content.
  source_id VARCHAR(24) NOT NULL,
  -- A hash of the list of batches. A run that would make other batches cannot go on from here.
  plan_id VARCHAR(24) NOT NULL,
  -- Rises in the transaction of each batch, which locks this row first.
  batches_done BIGINT NOT NULL,
  -- The final counts, as JSON. NULL until it has finished.
  report TEXT,
  -- allow: hot-key: one row for each workspace, written only by its import
  PRIMARY KEY (workspace_id) /*T![clustered_index] CLUSTERED */,
  -- Finds the import that a command repeats.
  UNIQUE KEY by_source (source_id)
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

-- Imported people who have no user yet. Claiming or removing the member deletes the row.
CREATE TABLE IF NOT EXISTS imported_people (
  member_id VARCHAR(24) NOT NULL,
  workspace_id VARCHAR(24) NOT NULL,
  -- As the export gave it, and a hash of it without its case. Both may be NULL.
  email VARCHAR(254),
  email_id VARCHAR(24),
  PRIMARY KEY (member_id) /*T![clustered_index] CLUSTERED */,
  -- Pages a workspace's.
  -- allow: hot-key: written only by an import, and once for each claim
  KEY by_workspace (workspace_id, member_id),
  -- Finds who is signing in.
  KEY by_email (email_id, member_id)
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

-- The public channels that a workspace's new people join.
CREATE TABLE IF NOT EXISTS default_channels (
  workspace_id VARCHAR(24) NOT NULL,
  -- Separated by spaces.
  scope_ids VARCHAR(500) NOT NULL,
  -- allow: hot-key: one row for each workspace, written only when an admin changes the list
  PRIMARY KEY (workspace_id) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

-- The channels that a new member has yet to be put in. A row usually lasts a few milliseconds.
CREATE TABLE IF NOT EXISTS pending_joins (
  member_id VARCHAR(24) NOT NULL,
  scope_id VARCHAR(24) NOT NULL,
  workspace_id VARCHAR(24) NOT NULL,
  -- If not, it is a default channel, and is joined only while it is public.
  is_invited BOOLEAN NOT NULL,
  PRIMARY KEY (member_id, scope_id) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

-- Whom an e-mail domain will not let into a workspace: it has done so once, or they were removed.
CREATE TABLE IF NOT EXISTS domain_joins (
  user_id VARCHAR(24) NOT NULL,
  workspace_id VARCHAR(24) NOT NULL,
  PRIMARY KEY (user_id, workspace_id) /*T![clustered_index] CLUSTERED */,
  -- Finds those of an erased workspace.
  KEY by_workspace (workspace_id, user_id)
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

-- ---------------------------------------------------------------------------------------------
-- Scopes and their logs: the source of truth

-- A channel, a DM or a thread. Its row lock orders everything that happens in it.
-- A DM's id is a hash of its people and a thread's a hash of its root message, so the primary
-- key settles races to create either.
-- The columns with defaults are those that a batch of sends leaves out when it saves the tails.
CREATE TABLE IF NOT EXISTS scopes (
  id VARCHAR(24) NOT NULL,
  workspace_id VARCHAR(24) NOT NULL DEFAULT '',
  type ENUM('channel', 'dm', 'thread') NOT NULL DEFAULT 'channel',
  visibility ENUM('private', 'public') NOT NULL DEFAULT 'private',
  name VARCHAR(100),
  topic VARCHAR(500),
  -- A DM's people, sorted and separated by spaces. Fixed when it is created.
  dm_member_ids VARCHAR(1000),
  parent_scope_id VARCHAR(24),
  parent_message_id VARCHAR(24),
  created_by VARCHAR(24) NOT NULL DEFAULT '',
  created_at BIGINT NOT NULL DEFAULT 0,
  -- Of a thread: its root and all its replies have been purged, and nobody sees it.
  archived BOOLEAN NOT NULL DEFAULT FALSE,
  -- latest_seq and latest_activity_seq when it was last unarchived. Streams restart from here.
  restored_seq BIGINT NOT NULL DEFAULT 0,
  restored_activity_seq BIGINT NOT NULL DEFAULT 0,
  member_count INT NOT NULL DEFAULT 0,
  -- Set permanently above 200 members. Its dirty markers are then kept, so no send writes them.
  is_large BOOLEAN NOT NULL DEFAULT FALSE,
  -- The revision that clients see. Rises with metadata and membership.
  revision BIGINT NOT NULL DEFAULT 0,
  -- The log position of the last change to who has access. While it is unchanged, a cached
  -- membership is still valid, so a send need not read one.
  roster_pos BIGINT NOT NULL DEFAULT 0,
  -- Rises with every write of this row, so a server can tell whether its cached copy is current.
  version BIGINT NOT NULL,
  -- The tails: the last numbers used in the message log and in the activity log. Their sum,
  -- `pos`, numbers both logs together without gaps.
  latest_seq BIGINT NOT NULL,
  latest_activity_seq BIGINT NOT NULL,
  latest_message_at BIGINT NOT NULL,
  -- The newest undeleted message, its author, and the newest undeleted one by anyone else.
  -- They decide whether any member has unread messages, without reading a message.
  live_seq BIGINT NOT NULL,
  live_author_id VARCHAR(24) NOT NULL,
  live_other_seq BIGINT NOT NULL,
  -- Every member has a row in member_scope_sync_dirty.
  markers_armed BOOLEAN NOT NULL,
  -- The search indexer has this scope in its queue, so a send need not put it there.
  search_queued BOOLEAN NOT NULL,
  -- The log position at which a member's mention marks last changed. A copy of a membership from
  -- before it may lack a mention.
  mention_pos BIGINT NOT NULL DEFAULT 0,
  -- The newest `<@channel>` mentions, as JSON: up to four [author, seq, activity seq].
  channel_mentions VARCHAR(500),
  -- The floor: the tails through which both logs have been purged. Nothing under it is shown, and
  -- its rows are then deleted, but for the root of a thread that still has replies.
  floor_seq BIGINT NOT NULL DEFAULT 0,
  floor_activity_seq BIGINT NOT NULL DEFAULT 0,
  -- For a channel or DM that has been erased, the log position at which that was; otherwise 0. It is
  -- then archived, private and nameless. The row stays, to tell members who come back. Its
  -- threads get a position of their own when their replies are deleted.
  erased_pos BIGINT NOT NULL DEFAULT 0,
  PRIMARY KEY (id) /*T![clustered_index] CLUSTERED */,
  -- Pages a workspace's public channels. No send changes these columns.
  -- allow: hot-key: written only when a scope is created or its visibility changes
  KEY by_visibility (workspace_id, visibility, id),
  -- Pages the threads of a channel or DM.
  KEY by_parent (parent_scope_id, id)
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

-- Keeps public channel names unique. An entry is a candidate: it counts only if the scope's own
-- row still has that name. Older data may hold several channels for one name. Each name also has
-- a row with an empty scope_id, which is locked to claim the name.
CREATE TABLE IF NOT EXISTS channel_names (
  -- A hash of the workspace and of the name, without regard to case or hidden characters.
  name_id VARCHAR(24) NOT NULL,
  scope_id VARCHAR(24) NOT NULL,
  PRIMARY KEY (name_id, scope_id) /*T![clustered_index] CLUSTERED */,
  -- Finds the names of an erased channel.
  KEY by_scope (scope_id, name_id)
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

-- A member's membership of a scope, with their read position and flags. The row is kept after they
-- leave, so that its revision is never reused.
CREATE TABLE IF NOT EXISTS scope_memberships (
  member_id VARCHAR(24) NOT NULL,
  scope_id VARCHAR(24) NOT NULL,
  -- 'following' is 'joined' for a thread; lists of channels skip those by key.
  state ENUM('left', 'joined', 'following') NOT NULL,
  -- The first message and activity that stream to the member since they last joined.
  effective_from_seq BIGINT NOT NULL,
  effective_from_activity_seq BIGINT NOT NULL,
  -- For a thread: the epoch in the parent scope that it belongs to. It ends with that epoch,
  -- so leaving a channel writes nothing for its threads.
  parent_epoch BIGINT NOT NULL,
  joined_at BIGINT NOT NULL,
  last_read_seq BIGINT NOT NULL,
  last_read_activity_seq BIGINT NOT NULL,
  -- The newest remaining reaction by someone else to a message of this member.
  latest_reaction_seq BIGINT NOT NULL,
  pinned BOOLEAN NOT NULL,
  archived BOOLEAN NOT NULL,
  -- Rises with every write. The next three hold its value when the read position, the pin or
  -- archive flag, and the state or notification setting last changed.
  revision BIGINT NOT NULL,
  read_revision BIGINT NOT NULL,
  list_revision BIGINT NOT NULL,
  settings_revision BIGINT NOT NULL,
  PRIMARY KEY (member_id, scope_id) /*T![clustered_index] CLUSTERED */,
  -- Pages a member's scopes, and a scope's members, without passing over those that left.
  KEY by_member (member_id, state, scope_id),
  KEY by_scope (scope_id, state, member_id)
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

-- A member's notification setting and newest mentions; no row means 'active' and none. It is read
-- with the membership, but written under the scope's lock, so a send that mentions someone never
-- waits for their read marks.
CREATE TABLE IF NOT EXISTS scope_notification_settings (
  member_id VARCHAR(24) NOT NULL,
  scope_id VARCHAR(24) NOT NULL,
  mode ENUM('active', 'quiet', 'mute', 'auto-wake', 'no-wake') NOT NULL,
  -- The highest seq and activity_seq among the member's unread rows in message_mentions. If none
  -- is unread, they are at or below the read positions.
  mention_seq BIGINT,
  mention_activity_seq BIGINT,
  -- The scope's log position when they were written. Of two copies, the higher has the newer seq.
  mention_pos BIGINT,
  PRIMARY KEY (member_id, scope_id) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

-- One row for each member whom a message mentions, and one in all for its `<@channel>`.
CREATE TABLE IF NOT EXISTS message_mentions (
  scope_id VARCHAR(24) NOT NULL,
  seq BIGINT NOT NULL,
  -- A member of the scope other than the author or, for `<@channel>`, the workspace.
  target_id VARCHAR(24) NOT NULL,
  author_member_id VARCHAR(24) NOT NULL,
  -- The edit that added it, or the end of a streamed message. 0 if it came with the send.
  activity_seq BIGINT NOT NULL,
  created_at BIGINT NOT NULL,
  -- An edit or a delete has taken it away. The row stays, so that it cannot count twice.
  withdrawn BOOLEAN NOT NULL,
  PRIMARY KEY (scope_id, seq, target_id) /*T![clustered_index] CLUSTERED */,
  -- Pages a member's mentions.
  KEY by_time (target_id, withdrawn, created_at, scope_id, seq),
  -- After a withdrawal, these find the newest that remain.
  KEY by_seq (scope_id, target_id, withdrawn, seq),
  KEY by_activity (scope_id, target_id, withdrawn, activity_seq, seq)
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

-- The only place where a body is stored. A page of history is one range of the primary key.
CREATE TABLE IF NOT EXISTS scope_messages (
  scope_id VARCHAR(24) NOT NULL,
  seq BIGINT NOT NULL,
  -- A hash of scope, author and clientMessageId where the client gave one; otherwise random.
  id VARCHAR(24) NOT NULL,
  workspace_id VARCHAR(24) NOT NULL,
  -- Also the notify principal: agents and service accounts write as members of their own.
  author_member_id VARCHAR(24) NOT NULL,
  client_message_id VARCHAR(128),
  -- NULL once deleted.
  body MEDIUMTEXT,
  created_at BIGINT NOT NULL,
  -- The newest undeleted message before this one, and the newest by another author, when it was
  -- sent. A delete follows them to repair scopes.live_*, and shortens a long chain of them.
  prior_seq BIGINT NOT NULL,
  prior_other_seq BIGINT NOT NULL,
  revision BIGINT NOT NULL DEFAULT 1,
  edited_at BIGINT,
  -- Set by the first edit or delete, so that a late retry of the send is still recognised.
  -- Cleared soon after a delete.
  first_body_digest VARCHAR(32),
  -- Counts from scope_message_reactions as JSON, so that a page of history needs no join.
  reactions TEXT,
  reaction_revision BIGINT NOT NULL DEFAULT 0,
  -- The summary of the thread under this message.
  reply_count BIGINT NOT NULL DEFAULT 0,
  last_reply_at BIGINT,
  -- JSON for what few messages carry: a state other than complete, actions, files. NULL once deleted.
  extras MEDIUMTEXT,
  PRIMARY KEY (scope_id, seq) /*T![clustered_index] CLUSTERED */,
  -- Finds a message by id, and refuses to store a retried send twice.
  UNIQUE KEY by_id (scope_id, id)
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

-- The same columns of a message longer than 1,000 characters, so that a reaction or a reply does not
-- log its body again. Of the two copies, the one with the higher revision counts. Written under the
-- scope's lock, and only once the backfill `message_summaries` shows that no older server runs.
CREATE TABLE IF NOT EXISTS message_summaries (
  scope_id VARCHAR(24) NOT NULL,
  seq BIGINT NOT NULL,
  revision BIGINT NOT NULL,
  -- Which text `revision` goes with.
  edited_at BIGINT,
  reactions TEXT,
  reaction_revision BIGINT NOT NULL,
  reply_count BIGINT NOT NULL,
  last_reply_at BIGINT,
  PRIMARY KEY (scope_id, seq) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

-- A message that is still being streamed. Its text so far is its row's body, then its pieces, then
-- `tail`. An append rewrites only this small row. The end moves the text into the body, and deletes
-- the draft and the pieces.
CREATE TABLE IF NOT EXISTS message_drafts (
  scope_id VARCHAR(24) NOT NULL,
  message_id VARCHAR(24) NOT NULL,
  seq BIGINT NOT NULL,
  author_member_id VARCHAR(24) NOT NULL,
  -- The code points of the whole text so far.
  characters INT NOT NULL,
  tail TEXT NOT NULL,
  appended_at BIGINT NOT NULL,
  PRIMARY KEY (scope_id, message_id) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

-- A draft's tail moves here once it has 500 characters, so a message has at most 80 pieces however
-- small its appends are.
CREATE TABLE IF NOT EXISTS message_pieces (
  scope_id VARCHAR(24) NOT NULL,
  seq BIGINT NOT NULL,
  start_offset INT NOT NULL,
  piece MEDIUMTEXT NOT NULL,
  PRIMARY KEY (scope_id, seq, start_offset) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

-- Everything in a scope that is not a new message. Entries point at what changed and hold no
-- text. Clustered by `pos`, since streams ask for ranges of it; the positions in a range that
-- are not here are messages, in order.
CREATE TABLE IF NOT EXISTS scope_activity_events (
  scope_id VARCHAR(24) NOT NULL,
  pos BIGINT NOT NULL,
  seq BIGINT NOT NULL,
  kind ENUM('message', 'reacted', 'unreacted', 'scope', 'read') NOT NULL,
  actor_member_id VARCHAR(24) NOT NULL,
  -- The message that changed or, in a DM, the one that the actor has read up to.
  message_seq BIGINT NOT NULL,
  -- The revision that the change produced. Delivery skips an entry that a later one outdates.
  revision BIGINT NOT NULL,
  reaction VARCHAR(64),
  created_at BIGINT NOT NULL,
  PRIMARY KEY (scope_id, pos) /*T![clustered_index] CLUSTERED */,
  -- Pages activity alone, for an agent's `after_activity_seq`. No plain send writes it.
  UNIQUE KEY by_seq (scope_id, seq)
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

-- Who reacted with what. The primary key makes a repeat change nothing.
CREATE TABLE IF NOT EXISTS scope_message_reactions (
  scope_id VARCHAR(24) NOT NULL,
  message_seq BIGINT NOT NULL,
  member_id VARCHAR(24) NOT NULL,
  reaction VARCHAR(64) NOT NULL,
  -- The message's author; empty when they reacted themselves.
  notify_member_id VARCHAR(24) NOT NULL,
  activity_seq BIGINT NOT NULL,
  PRIMARY KEY (scope_id, message_seq, member_id, reaction) /*T![clustered_index] CLUSTERED */,
  -- Finds the newest remaining reaction when one is removed.
  KEY by_notified (scope_id, notify_member_id, activity_seq)
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

-- Channels and DMs that may still have rows under their floors, or under their threads'.
CREATE TABLE IF NOT EXISTS scope_purges (
  scope_id VARCHAR(24) NOT NULL,
  -- What is older than this goes.
  before_at BIGINT NOT NULL,
  PRIMARY KEY (scope_id) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

-- How long a workspace or a channel keeps its messages. With no row, for ever.
CREATE TABLE IF NOT EXISTS retention_policies (
  workspace_id VARCHAR(24) NOT NULL,
  -- Empty for the workspace's own, which covers its DMs and the channels that have none.
  scope_id VARCHAR(24) NOT NULL,
  days INT NOT NULL,
  -- When to apply it next. The server that moves this does so.
  due_at BIGINT NOT NULL,
  -- allow: hot-key: written only when an admin changes it, and once an hour
  PRIMARY KEY (workspace_id, scope_id) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

-- ---------------------------------------------------------------------------------------------
-- Sync: derived from the above; the sweeper deletes old rows

-- Dirty markers: the scope may have changes that the member's stream lacks. Catching up reads a
-- page of one member's markers instead of all their scopes. A send writes them only for a small
-- scope that has been quiet; the sweeper deletes those that the stream has caught up with.
CREATE TABLE IF NOT EXISTS member_scope_sync_dirty (
  member_id VARCHAR(24) NOT NULL,
  scope_id VARCHAR(24) NOT NULL,
  -- The membership revision that wrote it, or 0. The sweeper deletes only the one it saw.
  revision BIGINT NOT NULL,
  PRIMARY KEY (member_id, scope_id) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

-- Each member's stream: append-only, and extended only while they are connected or asking.
-- A row numbers a run of events and points into the scope logs. Servers take no lock to extend
-- it: all try the next first_event_seq, the primary key picks one, and the rest read its row.
CREATE TABLE IF NOT EXISTS im_stream_events (
  member_id VARCHAR(24) NOT NULL,
  first_event_seq BIGINT NOT NULL,
  last_event_seq BIGINT NOT NULL,
  -- Random, and repeated in cursors: after a restore, a row with the same numbers has another.
  nonce BIGINT NOT NULL,
  -- JSON; docs/architecture.md lists the kinds of segment.
  segments MEDIUMTEXT NOT NULL,
  created_at BIGINT NOT NULL,
  PRIMARY KEY (member_id, first_event_seq) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

-- How far one member's stream has been compacted and swept; queries call the row its "head".
-- Despite the name there is a row per member, not per workspace, and no send touches it.
CREATE TABLE IF NOT EXISTS workspace_event_cursors (
  member_id VARCHAR(24) NOT NULL,
  -- The folded_* columns belong to compaction: events up to here, whose last row has this nonce,
  -- are summarised in im_stream_positions.
  folded_event_seq BIGINT NOT NULL,
  folded_nonce BIGINT NOT NULL,
  -- The last role change that the stream had announced by then.
  member_revision BIGINT NOT NULL,
  -- Events up to here have been swept.
  floor_event_seq BIGINT NOT NULL,
  floor_nonce BIGINT NOT NULL,
  PRIMARY KEY (member_id) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

-- The frontier: how far a member's stream had got in each scope at its last compaction. With the
-- stream rows after that it gives the present frontier, and it outlives those rows.
CREATE TABLE IF NOT EXISTS im_stream_positions (
  member_id VARCHAR(24) NOT NULL,
  scope_id VARCHAR(24) NOT NULL,
  -- The log position at which the member's latest period of access began.
  epoch BIGINT NOT NULL,
  is_open BOOLEAN NOT NULL,
  seq BIGINT NOT NULL,
  activity_seq BIGINT NOT NULL,
  membership_revision BIGINT NOT NULL,
  -- The compaction that wrote it. A server that has not read that far knows that it is behind.
  event_seq BIGINT NOT NULL,
  PRIMARY KEY (member_id, scope_id) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

-- What each device has acknowledged.
CREATE TABLE IF NOT EXISTS im_stream_cursors (
  member_id VARCHAR(24) NOT NULL,
  client_id VARCHAR(200) NOT NULL,
  acked_event_seq BIGINT NOT NULL,
  -- Set by advanceStreamCursor: the device's sockets start no earlier.
  fence_event_seq BIGINT NOT NULL,
  cursor_generation VARCHAR(24) NOT NULL,
  updated_at BIGINT NOT NULL,
  -- The last `ackedEventId` that was checked, and its event. An ack without an id, a fence or an
  -- older server moves acked_event_seq alone, so the id is the checkpoint's only if the two agree.
  acked_event_id VARCHAR(100) NOT NULL DEFAULT '',
  acked_event_id_seq BIGINT NOT NULL DEFAULT 0,
  PRIMARY KEY (member_id, client_id) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

-- The position that each sync client last confirmed by presenting it. It holds back the sweep
-- of the stream and serves diagnosis. A cursor itself is a signed position in the append-only
-- stream, so moving this row takes nothing from an older cursor.
CREATE TABLE IF NOT EXISTS message_sync_cursors (
  member_id VARCHAR(24) NOT NULL,
  client_id VARCHAR(200) NOT NULL,
  event_seq BIGINT NOT NULL,
  updated_at BIGINT NOT NULL,
  PRIMARY KEY (member_id, client_id) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

-- The order of a member's conversation list. Joining and pinning write it; recency follows the
-- member's stream, so a send never does. It holds no text and no unread state.
CREATE TABLE IF NOT EXISTS im_conversation_index (
  member_id VARCHAR(24) NOT NULL,
  scope_id VARCHAR(24) NOT NULL,
  -- The time of the last message plus a rank (archived 0, ordinary 1, pinned 2) times 2^50:
  -- one number, since TiDB has no descending indexes.
  sort_key BIGINT NOT NULL,
  PRIMARY KEY (member_id, scope_id) /*T![clustered_index] CLUSTERED */,
  -- A page of the list, read backwards.
  KEY by_order (member_id, sort_key, scope_id)
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

-- ---------------------------------------------------------------------------------------------
-- Agents

-- A computer whose daemon runs agents. Its row is locked to add an agent or replace its token.
CREATE TABLE IF NOT EXISTS machines (
  id VARCHAR(24) NOT NULL,
  workspace_id VARCHAR(24) NOT NULL,
  name VARCHAR(100) NOT NULL,
  -- What its daemon last reported, written only when that changes. It says nothing of presence.
  daemon_version VARCHAR(128) NOT NULL,
  created_at BIGINT NOT NULL,
  PRIMARY KEY (id) /*T![clustered_index] CLUSTERED */,
  -- Pages a workspace's machines.
  -- allow: hot-key: written only when a machine is added or removed
  KEY by_workspace (workspace_id, id)
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

-- The lease of a machine's one daemon, written by the server that holds its socket.
CREATE TABLE IF NOT EXISTS machine_daemons (
  machine_id VARCHAR(24) NOT NULL,
  -- Counts the machine's connections. Only the newest may write the row, or be sent deliveries.
  generation BIGINT NOT NULL,
  -- Renewed while the socket is open, and zero once it has closed.
  online_until BIGINT NOT NULL,
  -- The member ids of the agents that have an unacked delivery, with spaces between them.
  working TEXT NOT NULL,
  PRIMARY KEY (machine_id) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

-- A machine's agents, and the count that ends loops between them. Delivery writes it and a send
-- only reads it, so two scopes never wait for each other here.
CREATE TABLE IF NOT EXISTS machine_agents (
  machine_id VARCHAR(24) NOT NULL,
  member_id VARCHAR(24) NOT NULL,
  -- A chain is a run of agents waking each other. This is the newest to reach the agent,
  -- identified by its start time.
  chain BIGINT NOT NULL,
  -- How often other agents have woken it since that chain arrived, and when last.
  agent_wakes BIGINT NOT NULL,
  agent_woke_at BIGINT NOT NULL,
  PRIMARY KEY (machine_id, member_id) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

-- The members of a channel or DM that are agents, at most 50, so that a send finds them without
-- reading the others. Written with the membership, under the scope's lock.
CREATE TABLE IF NOT EXISTS scope_agents (
  scope_id VARCHAR(24) NOT NULL,
  member_id VARCHAR(24) NOT NULL,
  machine_id VARCHAR(24) NOT NULL,
  PRIMARY KEY (scope_id, member_id) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

-- A message that is to wake an agent. The send's transaction writes the row and the daemon's ack
-- deletes it; the sweeper drops old rows, and the oldest above a cap. It holds no text.
CREATE TABLE IF NOT EXISTS scope_fanout_outbox (
  machine_id VARCHAR(24) NOT NULL,
  -- The message's own time, which never falls within a scope. So the key keeps each scope's
  -- order, and a busy scope does not starve the others. A row can land below those already read.
  -- A wake for a later change to the message has that change's time, and so a key of its own.
  created_at BIGINT NOT NULL,
  scope_id VARCHAR(24) NOT NULL,
  seq BIGINT NOT NULL,
  agent_member_id VARCHAR(24) NOT NULL,
  reason ENUM('dm', 'mention', 'auto-wake') NOT NULL,
  -- The chain that an agent's message carries on; NULL when the author is no agent.
  chain BIGINT,
  -- 'sent': counted in machine_agents and offered to a daemon, which has not acked it.
  status ENUM('queued', 'sent') NOT NULL,
  -- How often the agent has said that it is beginning work on it.
  attempts INT NOT NULL DEFAULT 0,
  -- Why a 'mention' wakes the agent, unless the message mentioned it when it was sent.
  cause ENUM('edit', 'reply', 'action'),
  PRIMARY KEY (machine_id, created_at, scope_id, seq, agent_member_id) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

-- ---------------------------------------------------------------------------------------------
-- Search: derived from the scope logs; `agentteam reindex` rebuilds it
--
-- Each channel or DM is the "home" of one index, which also covers its threads. The index holds
-- hashes of words and no text, and only proposes messages: their present bodies decide.

-- Scopes with scopes.search_queued set, and how far their logs are indexed. The first send after
-- an idle period writes the row; the indexer deletes it once the scope is quiet again.
CREATE TABLE IF NOT EXISTS search_queue (
  home_id VARCHAR(24) NOT NULL,
  scope_id VARCHAR(24) NOT NULL,
  seq BIGINT NOT NULL,
  -- Edits are indexed up to this log position, at which the activity tail was activity_seq.
  pos BIGINT NOT NULL,
  activity_seq BIGINT NOT NULL,
  PRIMARY KEY (home_id, scope_id) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

-- The header of one home's index. Indexers take turns by locking it; no send does.
CREATE TABLE IF NOT EXISTS search_heads (
  home_id VARCHAR(24) NOT NULL,
  -- The block being filled, which is on no shelf yet.
  open_block BIGINT NOT NULL,
  -- MessagePack: the times of the oldest and newest message in that block and on each shelf, and
  -- the version of the index.
  spans MEDIUMBLOB NOT NULL,
  PRIMARY KEY (home_id) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

-- Up to 64 messages in the order of indexing. An edit is added like a new message.
CREATE TABLE IF NOT EXISTS search_blocks (
  home_id VARCHAR(24) NOT NULL,
  block BIGINT NOT NULL,
  -- MessagePack: each one's scope, seq, time, and four bytes for each term and each prefix key,
  -- which LOCATE can find.
  docs MEDIUMBLOB NOT NULL,
  PRIMARY KEY (home_id, block) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

-- A shelf is a skip index: which of 32 full blocks hold which terms. The terms are partitioned into
-- 16 parts by hash, so a word costs one small row for every 2,048 messages. Parts 16 to 47 hold the
-- prefix keys, each with the message that has it.
CREATE TABLE IF NOT EXISTS search_shelves (
  home_id VARCHAR(24) NOT NULL,
  shelf BIGINT NOT NULL,
  part INT NOT NULL,
  -- For each block: its number, its times and its terms in this part. Grows by appending.
  terms MEDIUMBLOB NOT NULL,
  PRIMARY KEY (home_id, shelf, part) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

-- Scopes with edits or deletes that the indexer has passed, and whose old text still has hashes,
-- digests or embeddings stored. The scrubber removes those half a minute after the change.
CREATE TABLE IF NOT EXISTS search_scrub_queue (
  scope_id VARCHAR(24) NOT NULL,
  -- A range of the scope's activity seq.
  after_seq BIGINT NOT NULL,
  through_seq BIGINT NOT NULL,
  PRIMARY KEY (scope_id) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

-- Runs of messages that wait for their embeddings. Empty unless semantic search is on.
CREATE TABLE IF NOT EXISTS search_embedding_queue (
  scope_id VARCHAR(24) NOT NULL,
  after_seq BIGINT NOT NULL,
  through_seq BIGINT NOT NULL,
  -- The log position when it was queued, which tells one edit of a message from the next.
  pos BIGINT NOT NULL,
  -- A lease: no other server works on this row until then.
  lease_ends_at BIGINT NOT NULL,
  -- Empty in a row of version 0.1.0.
  home_id VARCHAR(24) NOT NULL DEFAULT '',
  PRIMARY KEY (scope_id, after_seq, through_seq, pos) /*T![clustered_index] CLUSTERED */,
  -- Tells a search that it is partial.
  KEY by_home (home_id)
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

-- Embeddings on MySQL. TiDB keeps them in search_vectors: see sql/tidb.sql.
CREATE TABLE IF NOT EXISTS search_embeddings (
  scope_id VARCHAR(24) NOT NULL,
  seq BIGINT NOT NULL,
  -- A hash of the model's name: vectors of different models are never compared.
  model VARCHAR(24) NOT NULL,
  -- Of the body that was embedded. A vector counts only while the body is still that one.
  body_digest VARCHAR(32) NOT NULL,
  -- Little-endian float32, of length 1.
  embedding BLOB NOT NULL,
  PRIMARY KEY (scope_id, seq) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

-- Which blocks of sketches a channel or DM has. Its lock guards them and their places.
CREATE TABLE IF NOT EXISTS search_sketch_heads (
  home_id VARCHAR(24) NOT NULL,
  -- MessagePack: each block's number, model, size, period and checksum.
  blocks MEDIUMBLOB NOT NULL,
  PRIMARY KEY (home_id) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

-- What a semantic search scans in place of the embeddings: 100 bytes for each of up to 512 messages.
CREATE TABLE IF NOT EXISTS search_sketch_blocks (
  home_id VARCHAR(24) NOT NULL,
  block BIGINT NOT NULL,
  sketches BLOB NOT NULL,
  PRIMARY KEY (home_id, block) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

-- Which block holds a message's sketch, so that an edit or a delete finds it.
CREATE TABLE IF NOT EXISTS search_sketch_places (
  scope_id VARCHAR(24) NOT NULL,
  seq BIGINT NOT NULL,
  block BIGINT NOT NULL,
  -- Of the body that was sketched.
  body_digest VARCHAR(32) NOT NULL,
  PRIMARY KEY (scope_id, seq) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

-- ---------------------------------------------------------------------------------------------
-- Files

-- Uploads. Their bytes are in a folder or a bucket. A message repeats what it shows of its files in
-- `extras`, so only a download, a send with files and a delete read this table.
CREATE TABLE IF NOT EXISTS files (
  id VARCHAR(24) NOT NULL,
  workspace_id VARCHAR(24) NOT NULL,
  -- The channel or DM, for a file in a thread too. The row changes only under that scope's lock.
  scope_id VARCHAR(24) NOT NULL,
  -- Who uploaded it.
  member_id VARCHAR(24) NOT NULL,
  -- A deleted row stays until its bytes have been freed.
  state ENUM('unsent', 'sent', 'deleted') NOT NULL,
  -- Empty once deleted.
  name VARCHAR(255) NOT NULL,
  size BIGINT NOT NULL,
  content_type VARCHAR(127) NOT NULL,
  -- Both are 0 unless it is an image that is safe to show, and so has a thumbnail.
  width INT NOT NULL,
  height INT NOT NULL,
  -- Both are NULL until it is sent.
  message_scope_id VARCHAR(24),
  message_id VARCHAR(24),
  created_at BIGINT NOT NULL,
  -- Its own id unless it is sent, and then empty: a queue for the sweep that is no hot spot.
  pending_id VARCHAR(24) NOT NULL,
  PRIMARY KEY (id) /*T![clustered_index] CLUSTERED */,
  KEY pending (pending_id),
  -- Finds the files of an erased channel or DM, sent or not.
  KEY by_scope (scope_id, id)
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

-- ---------------------------------------------------------------------------------------------
-- Server processes

-- One row for each running process, rewritten about once a second. The others read it to learn
-- that they have missed one of its hints, or that it has died, and then look in the tables above.
-- They delete a row that has not changed for a minute. Losing these rows loses no data.
CREATE TABLE IF NOT EXISTS servers (
  -- Chosen anew at each start.
  id VARCHAR(24) NOT NULL,
  -- Rises with each write. Only its movement matters, so no two machines' clocks are compared.
  beat BIGINT NOT NULL,
  -- How many hints the process has published, presence aside.
  hints_published BIGINT NOT NULL,
  -- It shut down cleanly, and the count above is final.
  stopped BOOLEAN NOT NULL,
  -- The newest migration that it knows.
  schema_version INT NOT NULL DEFAULT 1,
  PRIMARY KEY (id) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

-- Secret URLs that post to a channel, at most 50 for each. A webhook writes as the member whose
-- id differs from its own only in the prefix. Revoking deletes the row.
CREATE TABLE IF NOT EXISTS incoming_webhooks (
  -- The first 80 bits of the digest.
  id VARCHAR(24) NOT NULL,
  workspace_id VARCHAR(24) NOT NULL,
  scope_id VARCHAR(24) NOT NULL,
  -- The SHA-256 of the URL's secret.
  digest VARBINARY(32) NOT NULL,
  created_by VARCHAR(24) NOT NULL,
  created_at BIGINT NOT NULL,
  PRIMARY KEY (id) /*T![clustered_index] CLUSTERED */,
  -- Lists a channel's webhooks.
  KEY by_scope (scope_id, id)
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

-- The URL to which a machine's deliveries are posted, in place of a daemon. The server that feeds
-- it holds the machine's lease in machine_daemons.
CREATE TABLE IF NOT EXISTS machine_endpoints (
  machine_id VARCHAR(24) NOT NULL,
  workspace_id VARCHAR(24) NOT NULL,
  url VARCHAR(2000) NOT NULL,
  -- Random, and new whenever the endpoint is set. The signing secret derives from it and from one
  -- of server_secrets, so that no statement holds it.
  key_id VARCHAR(24) NOT NULL,
  -- What the version gate takes it for.
  daemon_version VARCHAR(128) NOT NULL,
  created_at BIGINT NOT NULL,
  -- How often in a row it could not be reached, and when to try next.
  failures INT NOT NULL,
  retry_at BIGINT NOT NULL,
  -- Why the latest request failed; NULL if it succeeded.
  last_error VARCHAR(300),
  PRIMARY KEY (machine_id) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

-- Where to send a person's Web Push notifications, at most 20 for each. A row whose token is gone
-- counts for nothing, and is deleted when it is next met.
CREATE TABLE IF NOT EXISTS push_subscriptions (
  -- Derived from the endpoint, so a browser belongs to whoever subscribed it last.
  id VARCHAR(24) NOT NULL,
  user_id VARCHAR(24) NOT NULL,
  -- The token that made it; NULL for a JWT.
  token_id VARCHAR(24),
  endpoint VARCHAR(2000) NOT NULL,
  -- The browser's P-256 key and its authentication secret (RFC 8291).
  public_key VARBINARY(65) NOT NULL,
  auth_secret VARBINARY(16) NOT NULL,
  -- Until when a push may hold a message's text: 0 for never, NULL for as long as the row counts.
  preview_until BIGINT,
  user_agent VARCHAR(200) NOT NULL,
  renewed_at BIGINT NOT NULL,
  PRIMARY KEY (id) /*T![clustered_index] CLUSTERED */,
  -- Finds the subscriptions of those who are to be told.
  KEY by_user (user_id, id)
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;
