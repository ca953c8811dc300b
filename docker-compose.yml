# docker compose up                        one service on SQLite, at localhost:8080
# docker compose --profile scale up proxy  PostgreSQL and two replicas, at localhost:8081; set POSTGRES_PASSWORD first
#
# Other containers call http://pathbake:8080 or http://proxy:8080.
name: pathbake

# Without keys, anyone who can reach the port may read and write: this machine, and containers on this network.
x-settings: &settings
  PATHBAKE_OPEN: "true"
  PATHBAKE_READ_KEYS: ${PATHBAKE_READ_KEYS:-}
  PATHBAKE_WRITE_KEYS: ${PATHBAKE_WRITE_KEYS:-}
  PATHBAKE_MAPS: maps

x-service: &service
  build: .
  restart: unless-stopped
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  # Longer than a write may take, so that SIGTERM can finish what is in flight.
  stop_grace_period: 130s

x-replica: &replica
  <<: *service
  profiles: [scale]
  environment:
    <<: *settings
    PATHBAKE_DATABASE_URL: postgres://pathbake@postgres:5432/pathbake
    # Outside the URL, where any character may stand.
    PGPASSWORD: ${POSTGRES_PASSWORD:-}
  depends_on:
    postgres: { condition: service_healthy }

services:
  pathbake:
    <<: *service
    environment: *settings
    ports: ["127.0.0.1:8080:8080"]
    volumes: ["data:/data"]

  replica-1: *replica
  replica-2: *replica

  proxy:
    image: caddy:2-alpine
    profiles: [scale]
    restart: unless-stopped
    environment:
      ADDRESS: 0.0.0.0
      PORT: "8080"
      REPLICAS: replica-1:8080 replica-2:8080
    ports: ["127.0.0.1:8081:8080"]
    volumes: ["./deploy/Caddyfile:/etc/caddy/Caddyfile:ro"]
    depends_on:
      replica-1: { condition: service_healthy }
      replica-2: { condition: service_healthy }

  postgres:
    image: postgres:15-alpine
    profiles: [scale]
    restart: unless-stopped
    environment:
      POSTGRES_USER: pathbake
      # The image refuses to start without one. A `:?` here would also stop those who do not use this profile.
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, which the server does not offer while it is still setting itself up.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=pathbake]
      interval: 2s
      retries: 30

volumes:
  data:
  postgres:
