-- Edits and deletes whose old text has yet to be scrubbed. sql/bootstrap.sql explains the table.
-- runs-beside: 0001

CREATE TABLE IF NOT EXISTS search_scrub_queue (
  scope_id VARCHAR(24) NOT NULL,
  after_seq BIGINT NOT NULL,
  through_seq BIGINT NOT NULL,
  PRIMARY KEY (scope_id) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;
