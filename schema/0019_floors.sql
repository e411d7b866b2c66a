-- Each scope's floor, unfinished purges, and retention. sql/bootstrap.sql explains them.
-- runs-beside: 0001

ALTER TABLE scopes ADD COLUMN floor_seq BIGINT NOT NULL DEFAULT 0;

ALTER TABLE scopes ADD COLUMN floor_activity_seq BIGINT NOT NULL DEFAULT 0;

CREATE TABLE IF NOT EXISTS scope_purges (
  scope_id VARCHAR(24) NOT NULL,
  before_at BIGINT NOT NULL,
  PRIMARY KEY (scope_id) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

CREATE TABLE IF NOT EXISTS retention_policies (
  workspace_id VARCHAR(24) NOT NULL,
  scope_id VARCHAR(24) NOT NULL,
  days INT NOT NULL,
  due_at BIGINT NOT NULL,
  PRIMARY KEY (workspace_id, scope_id) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;
