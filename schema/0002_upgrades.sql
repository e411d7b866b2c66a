-- What lets two versions share a database. sql/bootstrap.sql explains these tables.
-- runs-beside: 0001

CREATE TABLE IF NOT EXISTS schema_history (
  version INT NOT NULL,
  name VARCHAR(200) NOT NULL,
  checksum VARCHAR(64) NOT NULL,
  applied_at BIGINT NOT NULL,
  PRIMARY KEY (version) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

CREATE TABLE IF NOT EXISTS backfills (
  name VARCHAR(64) NOT NULL,
  resume_after VARCHAR(200) NOT NULL,
  finished BOOLEAN NOT NULL,
  revision BIGINT NOT NULL,
  lease_ends_at BIGINT NOT NULL,
  PRIMARY KEY (name) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

ALTER TABLE servers ADD COLUMN schema_version INT NOT NULL DEFAULT 1;
