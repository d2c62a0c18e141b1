# From the project's root, with the token in .env:
#   docker compose -f deploy/compose.yaml up --build --detach
# With HTTPS too, at the name in TGBOT_APP_URL or TGBOT_WEBHOOK_URL:
#   docker compose -f deploy/compose.yaml --env-file .env --profile https up --build --detach
services:
  bot:
    build: ..
    image: tgbot
    env_file: ../.env
    environment:
      TGBOT_REDIS_URL: redis://redis:6379/0
      TGBOT_LISTEN: 0.0.0.0:8080
      TGBOT_BACKUP_DIR: /backups
    volumes: ["backups:/backups"]
    # In a container, 127.0.0.1 is the container. This is the name for a TGBOT_PROXY on the host.
    extra_hosts: ["host.docker.internal:host-gateway"]
    # For a reverse proxy and Prometheus on this host only.
    ports: ["127.0.0.1:8080:8080"]
    networks: [default, store]
    depends_on:
      redis:
        condition: service_healthy
    restart: unless-stopped
    stop_grace_period: 45s
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    logging: &rotated
      driver: json-file
      options: { max-size: 10m, max-file: "3" }

  redis:
    image: redis:7-alpine
    command: >-
      redis-server --appendonly yes --appendfsync always --aof-use-rdb-preamble no
      --maxmemory 512mb --maxmemory-policy noeviction --hash-max-listpack-value 2048
    volumes: ["redis:/data"]
    # No password: only the bot is on this network.
    networks: [store]
    healthcheck:
      test: ["CMD-SHELL", "redis-cli ping | grep -q PONG"]
      interval: 5s
      timeout: 3s
      retries: 12
    restart: unless-stopped
    logging: *rotated

  caddy:
    image: caddy:2-alpine
    profiles: [https]
    environment:
      APP_URL: ${TGBOT_APP_URL:-}
      WEBHOOK_URL: ${TGBOT_WEBHOOK_URL:-}
      BOT_ADDRESS: bot:8080
    # The site is the URL up to its path.
    command:
      - sh
      - -c
      - >-
        SITE=$$(echo "$${APP_URL:-$${WEBHOOK_URL:?set TGBOT_APP_URL, and pass --env-file .env}}"
        | cut -d/ -f1-3) && export SITE
        && exec caddy run --adapter caddyfile --config /etc/caddy/Caddyfile
    ports: ["80:80", "443:443"]
    volumes: ["./Caddyfile:/etc/caddy/Caddyfile:ro", "certificates:/data"]
    depends_on: [bot]
    restart: unless-stopped
    logging: *rotated

networks:
  store:
    internal: true

volumes:
  redis:
    name: tgbot-redis
  backups:
    name: tgbot-backups
  certificates:
    name: tgbot-certificates
