-- The first schema. sql/bootstrap.sql explains each table, key and index.

CREATE TABLE IF NOT EXISTS schema_migrations (
  version INT NOT NULL,
  name VARCHAR(200) NOT NULL,
  applied_at BIGINT NOT NULL,
  PRIMARY KEY (version) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

CREATE TABLE IF NOT EXISTS server_secrets (
  name VARCHAR(32) NOT NULL,
  secret VARCHAR(64) NOT NULL,
  PRIMARY KEY (name) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

CREATE TABLE IF NOT EXISTS users (
  id VARCHAR(24) NOT NULL,
  name VARCHAR(100) NOT NULL,
  created_at BIGINT NOT NULL,
  PRIMARY KEY (id) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

CREATE TABLE IF NOT EXISTS auth_tokens (
  id VARCHAR(24) NOT NULL,
  digest VARBINARY(32) NOT NULL,
  owner_id VARCHAR(24) NOT NULL,
  created_at BIGINT NOT NULL,
  PRIMARY KEY (id) /*T![clustered_index] CLUSTERED */,
  KEY by_owner (owner_id, id)
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

CREATE TABLE IF NOT EXISTS workspaces (
  id VARCHAR(24) NOT NULL,
  name VARCHAR(100) NOT NULL,
  owner_count INT NOT NULL,
  created_at BIGINT NOT NULL,
  PRIMARY KEY (id) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

CREATE TABLE IF NOT EXISTS workspace_members (
  id VARCHAR(24) NOT NULL,
  workspace_id VARCHAR(24) NOT NULL,
  user_id VARCHAR(24),
  kind ENUM('human', 'agent', 'service') NOT NULL,
  machine_id VARCHAR(24),
  name VARCHAR(100) NOT NULL,
  role ENUM('owner', 'admin', 'member', 'guest') NOT NULL,
  state ENUM('active', 'leaving', 'removed') NOT NULL,
  revision BIGINT NOT NULL,
  created_at BIGINT NOT NULL,
  PRIMARY KEY (id) /*T![clustered_index] CLUSTERED */,
  UNIQUE KEY by_user (user_id, workspace_id),
  KEY by_state (state, workspace_id, id)
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

CREATE TABLE IF NOT EXISTS scopes (
  id VARCHAR(24) NOT NULL,
  workspace_id VARCHAR(24) NOT NULL DEFAULT '',
  type ENUM('channel', 'dm', 'thread') NOT NULL DEFAULT 'channel',
  visibility ENUM('private', 'public') NOT NULL DEFAULT 'private',
  name VARCHAR(100),
  topic VARCHAR(500),
  dm_member_ids VARCHAR(1000),
  parent_scope_id VARCHAR(24),
  parent_message_id VARCHAR(24),
  created_by VARCHAR(24) NOT NULL DEFAULT '',
  created_at BIGINT NOT NULL DEFAULT 0,
  archived BOOLEAN NOT NULL DEFAULT FALSE,
  restored_seq BIGINT NOT NULL DEFAULT 0,
  restored_activity_seq BIGINT NOT NULL DEFAULT 0,
  member_count INT NOT NULL DEFAULT 0,
  is_large BOOLEAN NOT NULL DEFAULT FALSE,
  revision BIGINT NOT NULL DEFAULT 0,
  roster_pos BIGINT NOT NULL DEFAULT 0,
  version BIGINT NOT NULL,
  latest_seq BIGINT NOT NULL,
  latest_activity_seq BIGINT NOT NULL,
  latest_message_at BIGINT NOT NULL,
  live_seq BIGINT NOT NULL,
  live_author_id VARCHAR(24) NOT NULL,
  live_other_seq BIGINT NOT NULL,
  markers_armed BOOLEAN NOT NULL,
  search_queued BOOLEAN NOT NULL,
  PRIMARY KEY (id) /*T![clustered_index] CLUSTERED */,
  KEY by_visibility (workspace_id, visibility, id)
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

CREATE TABLE IF NOT EXISTS scope_memberships (
  member_id VARCHAR(24) NOT NULL,
  scope_id VARCHAR(24) NOT NULL,
  state ENUM('left', 'joined', 'following') NOT NULL,
  effective_from_seq BIGINT NOT NULL,
  effective_from_activity_seq BIGINT NOT NULL,
  parent_epoch BIGINT NOT NULL,
  joined_at BIGINT NOT NULL,
  last_read_seq BIGINT NOT NULL,
  last_read_activity_seq BIGINT NOT NULL,
  latest_reaction_seq BIGINT NOT NULL,
  pinned BOOLEAN NOT NULL,
  archived BOOLEAN NOT NULL,
  revision BIGINT NOT NULL,
  read_revision BIGINT NOT NULL,
  list_revision BIGINT NOT NULL,
  settings_revision BIGINT NOT NULL,
  PRIMARY KEY (member_id, scope_id) /*T![clustered_index] CLUSTERED */,
  KEY by_member (member_id, state, scope_id),
  KEY by_scope (scope_id, state, member_id)
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

CREATE TABLE IF NOT EXISTS scope_notification_settings (
  member_id VARCHAR(24) NOT NULL,
  scope_id VARCHAR(24) NOT NULL,
  mode ENUM('active', 'quiet', 'mute', 'auto-wake', 'no-wake') NOT NULL,
  PRIMARY KEY (member_id, scope_id) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

CREATE TABLE IF NOT EXISTS scope_messages (
  scope_id VARCHAR(24) NOT NULL,
  seq BIGINT NOT NULL,
  id VARCHAR(24) NOT NULL,
  workspace_id VARCHAR(24) NOT NULL,
  author_member_id VARCHAR(24) NOT NULL,
  client_message_id VARCHAR(128),
  body MEDIUMTEXT,
  created_at BIGINT NOT NULL,
  prior_seq BIGINT NOT NULL,
  prior_other_seq BIGINT NOT NULL,
  revision BIGINT NOT NULL DEFAULT 1,
  edited_at BIGINT,
  first_body_digest VARCHAR(32),
  reactions TEXT,
  reaction_revision BIGINT NOT NULL DEFAULT 0,
  reply_count BIGINT NOT NULL DEFAULT 0,
  last_reply_at BIGINT,
  PRIMARY KEY (scope_id, seq) /*T![clustered_index] CLUSTERED */,
  UNIQUE KEY by_id (scope_id, id)
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

CREATE TABLE IF NOT EXISTS scope_activity_events (
  scope_id VARCHAR(24) NOT NULL,
  pos BIGINT NOT NULL,
  seq BIGINT NOT NULL,
  kind ENUM('message', 'reacted', 'unreacted', 'scope', 'read') NOT NULL,
  actor_member_id VARCHAR(24) NOT NULL,
  message_seq BIGINT NOT NULL,
  revision BIGINT NOT NULL,
  reaction VARCHAR(64),
  created_at BIGINT NOT NULL,
  PRIMARY KEY (scope_id, pos) /*T![clustered_index] CLUSTERED */,
  UNIQUE KEY by_seq (scope_id, seq)
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

CREATE TABLE IF NOT EXISTS scope_message_reactions (
  scope_id VARCHAR(24) NOT NULL,
  message_seq BIGINT NOT NULL,
  member_id VARCHAR(24) NOT NULL,
  reaction VARCHAR(64) NOT NULL,
  notify_member_id VARCHAR(24) NOT NULL,
  activity_seq BIGINT NOT NULL,
  PRIMARY KEY (scope_id, message_seq, member_id, reaction) /*T![clustered_index] CLUSTERED */,
  KEY by_notified (scope_id, notify_member_id, activity_seq)
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

CREATE TABLE IF NOT EXISTS member_scope_sync_dirty (
  member_id VARCHAR(24) NOT NULL,
  scope_id VARCHAR(24) NOT NULL,
  revision BIGINT NOT NULL,
  PRIMARY KEY (member_id, scope_id) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

CREATE TABLE IF NOT EXISTS im_stream_events (
  member_id VARCHAR(24) NOT NULL,
  first_event_seq BIGINT NOT NULL,
  last_event_seq BIGINT NOT NULL,
  nonce BIGINT NOT NULL,
  segments MEDIUMTEXT NOT NULL,
  created_at BIGINT NOT NULL,
  PRIMARY KEY (member_id, first_event_seq) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

CREATE TABLE IF NOT EXISTS workspace_event_cursors (
  member_id VARCHAR(24) NOT NULL,
  folded_event_seq BIGINT NOT NULL,
  folded_nonce BIGINT NOT NULL,
  member_revision BIGINT NOT NULL,
  floor_event_seq BIGINT NOT NULL,
  floor_nonce BIGINT NOT NULL,
  PRIMARY KEY (member_id) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

CREATE TABLE IF NOT EXISTS im_stream_positions (
  member_id VARCHAR(24) NOT NULL,
  scope_id VARCHAR(24) NOT NULL,
  epoch BIGINT NOT NULL,
  is_open BOOLEAN NOT NULL,
  seq BIGINT NOT NULL,
  activity_seq BIGINT NOT NULL,
  membership_revision BIGINT NOT NULL,
  event_seq BIGINT NOT NULL,
  PRIMARY KEY (member_id, scope_id) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

CREATE TABLE IF NOT EXISTS im_stream_cursors (
  member_id VARCHAR(24) NOT NULL,
  client_id VARCHAR(200) NOT NULL,
  acked_event_seq BIGINT NOT NULL,
  fence_event_seq BIGINT NOT NULL,
  cursor_generation VARCHAR(24) NOT NULL,
  updated_at BIGINT NOT NULL,
  PRIMARY KEY (member_id, client_id) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

CREATE TABLE IF NOT EXISTS message_sync_cursors (
  member_id VARCHAR(24) NOT NULL,
  client_id VARCHAR(200) NOT NULL,
  event_seq BIGINT NOT NULL,
  updated_at BIGINT NOT NULL,
  PRIMARY KEY (member_id, client_id) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

CREATE TABLE IF NOT EXISTS im_conversation_index (
  member_id VARCHAR(24) NOT NULL,
  scope_id VARCHAR(24) NOT NULL,
  sort_key BIGINT NOT NULL,
  PRIMARY KEY (member_id, scope_id) /*T![clustered_index] CLUSTERED */,
  KEY by_order (member_id, sort_key, scope_id)
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

CREATE TABLE IF NOT EXISTS machines (
  id VARCHAR(24) NOT NULL,
  workspace_id VARCHAR(24) NOT NULL,
  name VARCHAR(100) NOT NULL,
  daemon_version VARCHAR(128) NOT NULL,
  created_at BIGINT NOT NULL,
  PRIMARY KEY (id) /*T![clustered_index] CLUSTERED */,
  KEY by_workspace (workspace_id, id)
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

CREATE TABLE IF NOT EXISTS machine_agents (
  machine_id VARCHAR(24) NOT NULL,
  member_id VARCHAR(24) NOT NULL,
  chain BIGINT NOT NULL,
  agent_wakes BIGINT NOT NULL,
  agent_woke_at BIGINT NOT NULL,
  PRIMARY KEY (machine_id, member_id) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

CREATE TABLE IF NOT EXISTS scope_agents (
  scope_id VARCHAR(24) NOT NULL,
  member_id VARCHAR(24) NOT NULL,
  machine_id VARCHAR(24) NOT NULL,
  PRIMARY KEY (scope_id, member_id) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

CREATE TABLE IF NOT EXISTS scope_fanout_outbox (
  machine_id VARCHAR(24) NOT NULL,
  created_at BIGINT NOT NULL,
  scope_id VARCHAR(24) NOT NULL,
  seq BIGINT NOT NULL,
  agent_member_id VARCHAR(24) NOT NULL,
  reason ENUM('dm', 'mention', 'auto-wake') NOT NULL,
  chain BIGINT,
  status ENUM('queued', 'sent') NOT NULL,
  PRIMARY KEY (machine_id, created_at, scope_id, seq, agent_member_id) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

CREATE TABLE IF NOT EXISTS search_queue (
  home_id VARCHAR(24) NOT NULL,
  scope_id VARCHAR(24) NOT NULL,
  seq BIGINT NOT NULL,
  pos BIGINT NOT NULL,
  activity_seq BIGINT NOT NULL,
  PRIMARY KEY (home_id, scope_id) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

CREATE TABLE IF NOT EXISTS search_heads (
  home_id VARCHAR(24) NOT NULL,
  open_block BIGINT NOT NULL,
  spans MEDIUMBLOB NOT NULL,
  PRIMARY KEY (home_id) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

CREATE TABLE IF NOT EXISTS search_blocks (
  home_id VARCHAR(24) NOT NULL,
  block BIGINT NOT NULL,
  docs MEDIUMBLOB NOT NULL,
  PRIMARY KEY (home_id, block) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

CREATE TABLE IF NOT EXISTS search_shelves (
  home_id VARCHAR(24) NOT NULL,
  shelf BIGINT NOT NULL,
  part INT NOT NULL,
  terms MEDIUMBLOB NOT NULL,
  PRIMARY KEY (home_id, shelf, part) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

CREATE TABLE IF NOT EXISTS search_embedding_queue (
  scope_id VARCHAR(24) NOT NULL,
  after_seq BIGINT NOT NULL,
  through_seq BIGINT NOT NULL,
  pos BIGINT NOT NULL,
  lease_ends_at BIGINT NOT NULL,
  PRIMARY KEY (scope_id, after_seq, through_seq, pos) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

CREATE TABLE IF NOT EXISTS search_embeddings (
  scope_id VARCHAR(24) NOT NULL,
  seq BIGINT NOT NULL,
  model VARCHAR(24) NOT NULL,
  body_digest VARCHAR(32) NOT NULL,
  embedding BLOB NOT NULL,
  PRIMARY KEY (scope_id, seq) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

CREATE TABLE IF NOT EXISTS servers (
  id VARCHAR(24) NOT NULL,
  beat BIGINT NOT NULL,
  hints_published BIGINT NOT NULL,
  stopped BOOLEAN NOT NULL,
  PRIMARY KEY (id) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;
