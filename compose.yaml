# Accordant for a team. docs/deployment.md says how to use it; deploy/env.example lists what .env must hold.
name: accordant

x-accordant: &accordant
  build: .
  init: true
  restart: unless-stopped
  env_file: .env  # Passes on every variable there, such as those for single sign-on and mail.
  environment:
    ACCORDANT_URL: ${ACCORDANT_URL:?Set it in .env}
    DATABASE_URL: postgresql://accordant:${POSTGRES_PASSWORD:?Set it in .env}@database/accordant
    REDIS_URL: redis://redis:6379/0
  volumes:
    - home:/data
  depends_on:
    database:
      condition: service_healthy
    redis:
      condition: service_started

services:
  proxy:
    image: caddy:2
    restart: unless-stopped
    ports: ["80:80", "443:443"]
    environment:
      ACCORDANT_URL: ${ACCORDANT_URL}
      ACCORDANT_UPSTREAM: web:8000
    volumes:
      - ./deploy/Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data

  web:
    <<: *accordant
    command: accordant web --host 0.0.0.0 --processes ${WEB_PROCESSES:-2}
    stop_grace_period: 35s

  worker:
    <<: *accordant
    command: accordant worker --concurrency ${WORKER_PROCESSES:-2}

  database:
    image: postgres:17
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: accordant
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username accordant
      interval: 5s
      retries: 24

  # Jobs are rows in the database, so Redis need keep nothing.
  redis:
    image: redis:7
    restart: unless-stopped
    command: ["redis-server", "--save", ""]

volumes:
  certificates:
  database:
  home:
