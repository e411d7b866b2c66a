# Read by `make generate` (python -m codegen). docs/sql.md explains the conventions.
version: "2"
plugins:
  - name: python
    env: [CODEGEN_PYTHON]
    process:
      cmd: codegen/sqlc-plugin
      format: json
sql:
  - engine: mysql
    schema: [sql/bootstrap.sql, "sql/tidb*.sql"]
    queries: queries
    codegen:
      - plugin: python
        out: generated/agentteam_sql
