-- Endpoints that stand in for daemons. sql/bootstrap.sql explains the columns.
-- runs-beside: 0001

CREATE TABLE IF NOT EXISTS machine_endpoints (
  machine_id VARCHAR(24) NOT NULL,
  workspace_id VARCHAR(24) NOT NULL,
  url VARCHAR(2000) NOT NULL,
  key_id VARCHAR(24) NOT NULL,
  daemon_version VARCHAR(128) NOT NULL,
  created_at BIGINT NOT NULL,
  failures INT NOT NULL,
  retry_at BIGINT NOT NULL,
  last_error VARCHAR(300),
  PRIMARY KEY (machine_id) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;
