-- Profiles, limits on tokens, the audit log and retried creations. sql/bootstrap.sql explains them.
-- runs-beside: 0001

ALTER TABLE users ADD COLUMN active BOOLEAN NOT NULL DEFAULT TRUE;

ALTER TABLE users ADD COLUMN may_create_workspaces BOOLEAN NOT NULL DEFAULT FALSE;

ALTER TABLE users ADD COLUMN title VARCHAR(100);

ALTER TABLE users ADD COLUMN picture_id VARCHAR(24);

ALTER TABLE auth_tokens ADD COLUMN kind ENUM('api', 'session', 'borrowed') NOT NULL DEFAULT 'api';

ALTER TABLE auth_tokens ADD COLUMN name VARCHAR(100);

ALTER TABLE auth_tokens ADD COLUMN read_only BOOLEAN NOT NULL DEFAULT FALSE;

ALTER TABLE auth_tokens ADD COLUMN expires_at BIGINT;

ALTER TABLE auth_tokens ADD KEY by_expiry (kind, expires_at, id);

CREATE TABLE IF NOT EXISTS audit_entries (
  id VARCHAR(24) NOT NULL,
  workspace_id VARCHAR(24) NOT NULL,
  user_id VARCHAR(24),
  created_at BIGINT NOT NULL,
  action VARCHAR(40) NOT NULL,
  actor_id VARCHAR(24) NOT NULL,
  actor_user_id VARCHAR(24),
  token_id VARCHAR(24),
  by_operator BOOLEAN NOT NULL,
  subject_id VARCHAR(24) NOT NULL,
  details TEXT NOT NULL,
  PRIMARY KEY (id) /*T![clustered_index] CLUSTERED */,
  KEY by_workspace (workspace_id, created_at, id),
  KEY by_user (user_id, created_at, id),
  KEY by_actor (actor_user_id, created_at, id)
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

CREATE TABLE IF NOT EXISTS creations (
  id VARCHAR(24) NOT NULL,
  workspace_id VARCHAR(24) NOT NULL,
  kind VARCHAR(24) NOT NULL,
  name VARCHAR(100),
  creator_user_id VARCHAR(24),
  creator_member_id VARCHAR(24),
  created_at BIGINT NOT NULL,
  PRIMARY KEY (id) /*T![clustered_index] CLUSTERED */,
  KEY by_creator (creator_user_id, id)
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

CREATE TABLE IF NOT EXISTS client_requests (
  id VARCHAR(24) NOT NULL,
  digest VARBINARY(32) NOT NULL,
  created_at BIGINT NOT NULL,
  PRIMARY KEY (id) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

CREATE TABLE IF NOT EXISTS stray_pictures (
  id VARCHAR(24) NOT NULL,
  created_at BIGINT NOT NULL,
  PRIMARY KEY (id) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;
