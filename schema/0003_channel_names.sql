-- sql/bootstrap.sql explains this table. The backfill `channel_names` fills it.
-- runs-beside: 0001

CREATE TABLE IF NOT EXISTS channel_names (
  name_id VARCHAR(24) NOT NULL,
  scope_id VARCHAR(24) NOT NULL,
  PRIMARY KEY (name_id, scope_id) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;
