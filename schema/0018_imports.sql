-- Imports, and claiming imported people. sql/bootstrap.sql explains the columns.
-- runs-beside: 0001

CREATE TABLE IF NOT EXISTS imports (
  workspace_id VARCHAR(24) NOT NULL,
  source_id VARCHAR(24) NOT NULL,
  plan_id VARCHAR(24) NOT NULL,
  batches_done BIGINT NOT NULL,
  report TEXT,
  PRIMARY KEY (workspace_id) /*T![clustered_index] CLUSTERED */,
  UNIQUE KEY by_source (source_id)
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

CREATE TABLE IF NOT EXISTS imported_people (
  member_id VARCHAR(24) NOT NULL,
  workspace_id VARCHAR(24) NOT NULL,
  email VARCHAR(254),
  email_id VARCHAR(24),
  PRIMARY KEY (member_id) /*T![clustered_index] CLUSTERED */,
  KEY by_workspace (workspace_id, member_id),
  KEY by_email (email_id, member_id)
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

ALTER TABLE invitations ADD COLUMN member_id VARCHAR(24);
