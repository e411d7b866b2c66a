-- The index of semantic search. sql/bootstrap.sql explains it.
-- runs-beside: 0001

ALTER TABLE search_embedding_queue ADD COLUMN home_id VARCHAR(24) NOT NULL DEFAULT '';

ALTER TABLE search_embedding_queue ADD KEY by_home (home_id);

CREATE TABLE IF NOT EXISTS search_sketch_heads (
  home_id VARCHAR(24) NOT NULL,
  blocks MEDIUMBLOB NOT NULL,
  PRIMARY KEY (home_id) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

CREATE TABLE IF NOT EXISTS search_sketch_blocks (
  home_id VARCHAR(24) NOT NULL,
  block BIGINT NOT NULL,
  sketches BLOB NOT NULL,
  PRIMARY KEY (home_id, block) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

CREATE TABLE IF NOT EXISTS search_sketch_places (
  scope_id VARCHAR(24) NOT NULL,
  seq BIGINT NOT NULL,
  block BIGINT NOT NULL,
  body_digest VARCHAR(32) NOT NULL,
  PRIMARY KEY (scope_id, seq) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;
