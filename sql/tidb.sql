-- What TiDB has in addition to sql/bootstrap.sql. The server builds it from schema/tidb/.

-- Embeddings for semantic search; the columns are those of search_embeddings, which MySQL uses.
-- There is no vector index: it needs TiFlash, and a filter for access would turn it off. A search
-- takes a shortlist from search_sketch_blocks, and ranks those rows exactly.
CREATE TABLE IF NOT EXISTS search_vectors (
  scope_id VARCHAR(24) NOT NULL,
  seq BIGINT NOT NULL,
  model VARCHAR(24) NOT NULL,
  body_digest VARCHAR(32) NOT NULL,
  embedding VECTOR NOT NULL,
  PRIMARY KEY (scope_id, seq) /*T![clustered_index] CLUSTERED */
) DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_0900_bin;
