-- Every column type that the plugin maps.
CREATE TABLE entries (
    scope_id VARCHAR(32) NOT NULL,
    seq BIGINT NOT NULL,
    body MEDIUMTEXT,
    pinned BOOLEAN NOT NULL,
    kind ENUM('text', 'system') NOT NULL,
    payload BLOB,
    score DOUBLE,
    PRIMARY KEY (scope_id, seq) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;

CREATE TABLE counters (
    id VARCHAR(32) NOT NULL PRIMARY KEY,
    total BIGINT NOT NULL,
    touched_at BIGINT NOT NULL
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;
