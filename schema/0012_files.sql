-- Files in messages. sql/bootstrap.sql explains the table.
-- runs-beside: 0001

CREATE TABLE IF NOT EXISTS files (
  id VARCHAR(24) NOT NULL,
  workspace_id VARCHAR(24) NOT NULL,
  scope_id VARCHAR(24) NOT NULL,
  member_id VARCHAR(24) NOT NULL,
  state ENUM('unsent', 'sent', 'deleted') NOT NULL,
  name VARCHAR(255) NOT NULL,
  size BIGINT NOT NULL,
  content_type VARCHAR(127) NOT NULL,
  width INT NOT NULL,
  height INT NOT NULL,
  message_scope_id VARCHAR(24),
  message_id VARCHAR(24),
  created_at BIGINT NOT NULL,
  pending_id VARCHAR(24) NOT NULL,
  PRIMARY KEY (id) /*T![clustered_index] CLUSTERED */,
  KEY pending (pending_id)
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;
