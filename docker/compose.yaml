# A team's installation. docs/operating.md explains it, and .env.example lists what it needs.
name: suture

x-suture: &suture
  image: suture
  pull_policy: never # `web` builds it
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  volumes: ["data:/data"]
  environment:
    DATABASE_URL: postgresql://suture:${POSTGRES_PASSWORD:?see .env.example}@postgres/suture
    REDIS_URL: redis://:${REDIS_PASSWORD:?see .env.example}@redis/0
    SUTURE_URL: ${SUTURE_URL:?see .env.example}
    # The port is open only to this machine, whose proxy arrives from the network's gateway.
    SUTURE_PROXY: "*"
    SUTURE_LOG_FORMAT: json
    SUTURE_IDLE_MINUTES: ${SUTURE_IDLE_MINUTES:-}
    SUTURE_EMBEDDER: ${SUTURE_EMBEDDER:-}
    SUTURE_ENCODER: ${SUTURE_ENCODER:-}
    SUTURE_DEVICE: ${SUTURE_DEVICE:-}
    SUTURE_OIDC_ISSUER: ${SUTURE_OIDC_ISSUER:-}
    SUTURE_OIDC_CLIENT_ID: ${SUTURE_OIDC_CLIENT_ID:-}
    SUTURE_OIDC_CLIENT_SECRET: ${SUTURE_OIDC_CLIENT_SECRET:-}
    HF_HUB_OFFLINE: ${HF_HUB_OFFLINE:-0}
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }
  healthcheck:
    test: [CMD, suture, doctor, --only, this-host]
    interval: 60s
    timeout: 30s
    start_period: 60s

services:
  web:
    <<: *suture
    build:
      context: ..
      dockerfile: docker/Dockerfile
      args:
        TORCH_INDEX: ${TORCH_INDEX:-}
    command: [suture, serve, --no-workers, --host=0.0.0.0, --port=8000, "--processes=${WEB_PROCESSES:-4}"]
    ports: ["127.0.0.1:${WEB_PORT:-8000}:8000"]
    healthcheck:
      test: [CMD, python, -c, "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/ready'); exit(c.getresponse().status != 200)"]
      interval: 10s
      timeout: 15s
      start_period: 60s

  prediction:
    <<: *suture
    command: [suture, worker, general]

  training:
    <<: *suture
    command: [suture, worker, training]

  beat:
    <<: *suture
    command: [suture, beat]

  postgres:
    image: postgres:15
    restart: unless-stopped
    shm_size: 256mb
    # By default, a statement that fails is logged with its values, which may be a note.
    command: [postgres, -c, log_min_error_statement=panic, -c, log_error_verbosity=terse, -c, max_connections=150]
    environment:
      POSTGRES_USER: suture
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?see .env.example}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=suture]
      interval: 5s
      start_period: 30s

  # It keeps nothing: jobs are rows in the database, and lost messages are sent again.
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?see .env.example}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?see .env.example}
    healthcheck:
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]
      interval: 5s

volumes:
  data:
  postgres:
