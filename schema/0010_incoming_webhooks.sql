-- Incoming webhooks. sql/bootstrap.sql explains the columns.
-- runs-beside: 0001

CREATE TABLE IF NOT EXISTS incoming_webhooks (
  id VARCHAR(24) NOT NULL,
  workspace_id VARCHAR(24) NOT NULL,
  scope_id VARCHAR(24) NOT NULL,
  digest VARBINARY(32) NOT NULL,
  created_by VARCHAR(24) NOT NULL,
  created_at BIGINT NOT NULL,
  PRIMARY KEY (id) /*T![clustered_index] CLUSTERED */,
  KEY by_scope (scope_id, id)
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;
