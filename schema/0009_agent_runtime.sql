-- One daemon for each machine, and the count of attempts at a delivery. sql/bootstrap.sql explains
-- them. A daemon on an older server takes no lease.
-- runs-beside: 0001

CREATE TABLE IF NOT EXISTS machine_daemons (
  machine_id VARCHAR(24) NOT NULL,
  generation BIGINT NOT NULL,
  online_until BIGINT NOT NULL,
  working TEXT NOT NULL,
  PRIMARY KEY (machine_id) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

ALTER TABLE scope_fanout_outbox ADD COLUMN attempts INT NOT NULL DEFAULT 0;
