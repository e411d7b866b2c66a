-- Stored mentions, and why an agent was woken. sql/bootstrap.sql explains them.
-- runs-beside: 0001

CREATE TABLE IF NOT EXISTS message_mentions (
  scope_id VARCHAR(24) NOT NULL,
  seq BIGINT NOT NULL,
  target_id VARCHAR(24) NOT NULL,
  author_member_id VARCHAR(24) NOT NULL,
  activity_seq BIGINT NOT NULL,
  created_at BIGINT NOT NULL,
  withdrawn BOOLEAN NOT NULL,
  PRIMARY KEY (scope_id, seq, target_id) /*T![clustered_index] CLUSTERED */,
  KEY by_time (target_id, withdrawn, created_at, scope_id, seq),
  KEY by_seq (scope_id, target_id, withdrawn, seq),
  KEY by_activity (scope_id, target_id, withdrawn, activity_seq, seq)
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

ALTER TABLE scope_notification_settings ADD COLUMN mention_seq BIGINT;

ALTER TABLE scope_notification_settings ADD COLUMN mention_activity_seq BIGINT;

ALTER TABLE scope_notification_settings ADD COLUMN mention_pos BIGINT;

ALTER TABLE scopes ADD COLUMN mention_pos BIGINT NOT NULL DEFAULT 0;

ALTER TABLE scopes ADD COLUMN channel_mentions VARCHAR(500);

ALTER TABLE scope_fanout_outbox ADD COLUMN cause ENUM('edit', 'reply', 'action');
