# Two servers, NATS, and the smallest real TiDB: one PD, one TiKV and one SQL node.
# One TiKV keeps one copy of the data. See docs/operations.md before relying on it.
name: agentteam

x-server: &server
  build: .
  environment:
    AGENTTEAM_ADMIN_TOKEN: ${AGENTTEAM_ADMIN_TOKEN:?choose a long random token for the operator}
    AGENTTEAM_DATABASE_URL: mysql://root@tidb:4000/agentteam?ssl=off
    AGENTTEAM_PUBLIC_URL: ${AGENTTEAM_PUBLIC_URL:-}
    AGENTTEAM_BUS_URL: nats://nats:4222
    AGENTTEAM_FILES_URL: ${AGENTTEAM_FILES_URL:-/data/files}
  # Both servers must have the same files. On several hosts, use S3: see docs/files.md.
  volumes: ["files:/data/files"]
  networks: [default, backend]
  depends_on: [tidb, nats]
  # A server exits if the database is not up yet; this is how it waits for it.
  restart: unless-stopped
  stop_grace_period: 30s

x-backend: &backend
  networks: [backend]
  restart: unless-stopped

services:
  server-a:
    <<: *server
    ports: ["127.0.0.1:8000:8000"]

  server-b:
    <<: *server
    ports: ["127.0.0.1:8001:8000"]

  nats:
    <<: *backend
    image: nats:2.10

  pd:
    <<: *backend
    image: pingcap/pd:v8.5.3
    command:
      - --name=pd
      - --data-dir=/data
      - --client-urls=http://0.0.0.0:2379
      - --advertise-client-urls=http://pd:2379
      - --peer-urls=http://0.0.0.0:2380
      - --advertise-peer-urls=http://pd:2380
      - --config=/redact.toml
    configs: [redact.toml]
    volumes: ["pd:/data"]

  tikv:
    <<: *backend
    image: pingcap/tikv:v8.5.3
    command:
      - --pd=pd:2379
      - --data-dir=/data
      - --addr=0.0.0.0:20160
      - --advertise-addr=tikv:20160
      - --config=/redact.toml
    configs: [redact.toml]
    depends_on: [pd]
    ulimits:
      nofile: 262144
    volumes: ["tikv:/data"]

  tidb:
    <<: *backend
    image: pingcap/tidb:v8.5.3
    # Without --store=tikv it would use its built-in store, which loses data in a crash.
    command:
      - --store=tikv
      - --path=pd:2379
      - --advertise-address=tidb
      - --initialize-sql-file=/redact.sql
    configs: [redact.sql]
    depends_on: [tikv]

# Without these, the three log keys and statements, and so messages. See docs/tidb.md.
configs:
  redact.toml:
    content: |
      [security]
      redact-info-log = true
  # Run once, when the cluster is new. TiDB stores the value.
  redact.sql:
    content: |
      SET GLOBAL tidb_redact_log = ON;

networks:
  # TiDB and NATS have no password here, so nothing on this network is published.
  backend:
    internal: true

volumes:
  files:
  pd:
  tikv:
