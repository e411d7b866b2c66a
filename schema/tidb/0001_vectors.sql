-- sql/tidb.sql explains this table.

CREATE TABLE IF NOT EXISTS search_vectors (
  scope_id VARCHAR(24) NOT NULL,
  seq BIGINT NOT NULL,
  model VARCHAR(24) NOT NULL,
  body_digest VARCHAR(32) NOT NULL,
  embedding VECTOR NOT NULL,
  PRIMARY KEY (scope_id, seq) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;
