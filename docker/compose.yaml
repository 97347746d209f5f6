# Needs a file .env beside it: see docs/operators.md.
name: itembank

x-itembank: &itembank
  image: itembank
  pull_policy: never
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  volumes: ["data:/data"]
  env_file: .env
  environment:
    ITEMBANK_SECRET_KEY: ${ITEMBANK_SECRET_KEY:?set it in .env}
    ITEMBANK_DATABASE_URL: postgres://itembank:${POSTGRES_PASSWORD:?set it in .env}@postgres/itembank
    ITEMBANK_BROKER_URL: redis://:${REDIS_PASSWORD:?set it in .env}@redis:6379/0
    ITEMBANK_ALLOWED_HOSTS: ${SITE:?set it in .env},127.0.0.1
    ITEMBANK_URL: https://${SITE:?set it in .env}
    ITEMBANK_HTTPS: "true"
    ITEMBANK_TRUSTED_PROXIES: "1" # the port is open only to the proxy
  depends_on:
    migrate: {condition: service_completed_successfully}
    redis: {condition: service_healthy}

x-patience: &patience
  interval: 30s
  timeout: 20s
  start_period: 60s

services:
  migrate:
    <<: *itembank
    build: {context: .., dockerfile: docker/Dockerfile}
    command: [migrate]
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}

  web:
    <<: *itembank
    command: [serve, --host, 0.0.0.0, --port, "8000"]
    ports: ["127.0.0.1:8000:8000"] # plain HTTP, for a proxy with TLS on this machine
    healthcheck:
      <<: *patience
      test:
        - CMD
        - python
        - -c
        - import urllib.request; urllib.request.urlopen("http://127.0.0.1:8000/health/ready/")

  imports:
    <<: *itembank
    command: [worker, --queue, imports]
    healthcheck:
      <<: *patience
      test: [CMD-SHELL, "celery -A itembank.celery inspect ping -t 5 -d imports@$$(hostname)"]

  analyses:
    <<: *itembank
    command: [worker, --queue, analyses]
    healthcheck:
      <<: *patience
      test: [CMD-SHELL, "celery -A itembank.celery inspect ping -t 5 -d analyses@$$(hostname)"]

  beat:
    <<: *itembank
    command: [beat]
    healthcheck:
      <<: *patience
      test: [CMD-SHELL, "find $$ITEMBANK_HOME -maxdepth 1 -name 'beat-schedule*' -mmin -3 | grep -q ."]

  postgres:
    image: postgres:17
    restart: unless-stopped
    volumes: ["postgres:/var/lib/postgresql/data"]
    # Its log would otherwise quote the statements and rows that fail.
    command: [postgres, -c, log_min_error_statement=panic, -c, log_error_verbosity=terse]
    environment:
      POSTGRES_USER: itembank
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, itembank]
      interval: 5s
      retries: 20

  # Holds only the numbers of jobs. Those that it forgets are sent again.
  redis:
    image: redis:7.2
    restart: unless-stopped
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?set it in .env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in .env}
    healthcheck:
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]
      interval: 5s
      retries: 20

volumes:
  data:
  postgres:
