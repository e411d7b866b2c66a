-- What few messages carry, and the text of those that are still being written. sql/bootstrap.sql
-- explains them.
-- runs-beside: 0001

ALTER TABLE scope_messages ADD COLUMN extras MEDIUMTEXT;

CREATE TABLE IF NOT EXISTS message_drafts (
  scope_id VARCHAR(24) NOT NULL,
  message_id VARCHAR(24) NOT NULL,
  seq BIGINT NOT NULL,
  author_member_id VARCHAR(24) NOT NULL,
  characters INT NOT NULL,
  tail TEXT NOT NULL,
  appended_at BIGINT NOT NULL,
  PRIMARY KEY (scope_id, message_id) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

CREATE TABLE IF NOT EXISTS message_pieces (
  scope_id VARCHAR(24) NOT NULL,
  seq BIGINT NOT NULL,
  start_offset INT NOT NULL,
  piece MEDIUMTEXT NOT NULL,
  PRIMARY KEY (scope_id, seq, start_offset) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;
