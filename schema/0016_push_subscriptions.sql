-- Web Push subscriptions. sql/bootstrap.sql explains the columns.
-- runs-beside: 0001

CREATE TABLE IF NOT EXISTS push_subscriptions (
  id VARCHAR(24) NOT NULL,
  user_id VARCHAR(24) NOT NULL,
  token_id VARCHAR(24),
  endpoint VARCHAR(2000) NOT NULL,
  public_key VARBINARY(65) NOT NULL,
  auth_secret VARBINARY(16) NOT NULL,
  preview_until BIGINT,
  user_agent VARCHAR(200) NOT NULL,
  renewed_at BIGINT NOT NULL,
  PRIMARY KEY (id) /*T![clustered_index] CLUSTERED */,
  KEY by_user (user_id, id)
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;
