# Runs the bot with PostgreSQL and workers, as docs/hosts/running.md describes.
# A single club needs none of this: see docs/hosts/installing.md.
x-kibitz: &kibitz
  build: .
  restart: unless-stopped
  stop_grace_period: 1m
  depends_on:
    database:
      condition: service_healthy

x-database-url: &database-url
  KIBITZ_DATABASE__URL: postgresql://kibitz@database/kibitz
  PGPASSWORD: ${POSTGRES_PASSWORD:?} # not in the URL, where some characters need escaping

services:
  bot:
    <<: *kibitz
    environment:
      <<: *database-url
      DISCORD_TOKEN: ${DISCORD_TOKEN:?}
      KIBITZ_QUEUE__WORKERS: "true"
    volumes:
      - backups:/data

  worker:
    <<: *kibitz
    command: worker
    environment: *database-url

  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: kibitz
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    healthcheck:
      test: pg_isready -h 127.0.0.1 -U kibitz
      interval: 5s
    volumes:
      - database:/var/lib/postgresql/data

volumes:
  backups:
  database:
