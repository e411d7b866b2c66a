-- runs-beside: 0001

ALTER TABLE auth_tokens ADD KEY by_kind (owner_id, kind, id);

CREATE TABLE IF NOT EXISTS passwords (
  user_id VARCHAR(24) NOT NULL,
  login_id VARCHAR(24) NOT NULL,
  login VARCHAR(254) NOT NULL,
  password_hash VARCHAR(200),
  PRIMARY KEY (user_id) /*T![clustered_index] CLUSTERED */,
  UNIQUE KEY by_login (login_id)
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

CREATE TABLE IF NOT EXISTS sign_in_links (
  id VARCHAR(24) NOT NULL,
  digest VARBINARY(32) NOT NULL,
  user_id VARCHAR(24) NOT NULL,
  token_id VARCHAR(24),
  expires_at BIGINT NOT NULL,
  PRIMARY KEY (id) /*T![clustered_index] CLUSTERED */,
  KEY by_user (user_id, id)
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

CREATE TABLE IF NOT EXISTS invitations (
  id VARCHAR(24) NOT NULL,
  workspace_id VARCHAR(24) NOT NULL,
  digest VARBINARY(32) NOT NULL,
  salt VARBINARY(16) NOT NULL,
  role ENUM('owner', 'admin', 'member', 'guest') NOT NULL,
  scope_ids VARCHAR(500) NOT NULL,
  max_uses INT,
  uses INT NOT NULL,
  created_by VARCHAR(24) NOT NULL,
  created_at BIGINT NOT NULL,
  expires_at BIGINT NOT NULL,
  PRIMARY KEY (id) /*T![clustered_index] CLUSTERED */,
  -- allow: hot-key: written only when an invitation is made or ends
  -- allow: global-sequence: it sorts a list for admins; nothing is allocated or resumed from it
  KEY by_expiry (workspace_id, expires_at, id)
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

CREATE TABLE IF NOT EXISTS default_channels (
  workspace_id VARCHAR(24) NOT NULL,
  scope_ids VARCHAR(500) NOT NULL,
  -- allow: hot-key: one row for each workspace, written only when an admin changes the list
  PRIMARY KEY (workspace_id) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

CREATE TABLE IF NOT EXISTS domain_joins (
  user_id VARCHAR(24) NOT NULL,
  workspace_id VARCHAR(24) NOT NULL,
  PRIMARY KEY (user_id, workspace_id) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

CREATE TABLE IF NOT EXISTS pending_joins (
  member_id VARCHAR(24) NOT NULL,
  scope_id VARCHAR(24) NOT NULL,
  workspace_id VARCHAR(24) NOT NULL,
  is_invited BOOLEAN NOT NULL,
  PRIMARY KEY (member_id, scope_id) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;
