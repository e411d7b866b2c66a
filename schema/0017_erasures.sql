-- Erasure jobs. sql/bootstrap.sql explains the columns.
-- runs-beside: 0001

CREATE TABLE IF NOT EXISTS erasures (
  id VARCHAR(24) NOT NULL,
  kind ENUM('user', 'channel', 'workspace') NOT NULL,
  workspace_id VARCHAR(24) NOT NULL,
  requested_by VARCHAR(24) NOT NULL,
  created_at BIGINT NOT NULL,
  stage VARCHAR(40) NOT NULL,
  resume_after VARCHAR(500) NOT NULL,
  counts TEXT NOT NULL,
  finished_at BIGINT NOT NULL,
  revision BIGINT NOT NULL,
  lease_ends_at BIGINT NOT NULL,
  PRIMARY KEY (id) /*T![clustered_index] CLUSTERED */,
  KEY by_finish (finished_at, id)
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;
