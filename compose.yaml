# Roundtable for a team. The APIs refuse to start until there is a user, so the first time:
#
#   cp deploy/env.example .env    # and fill it in
#   docker compose build
#   docker compose run --rm setup roundtable users add NAME --admin
#   docker compose up --detach
name: roundtable

x-image: &image
  image: roundtable-planner
  pull_policy: never # `setup` builds it.
  init: true
  restart: unless-stopped

x-environment: &environment
  ROUNDTABLE_DATABASE_URL: &database mysql+pymysql://roundtable:${MYSQL_PASSWORD:?set it in .env}@mysql/roundtable
  ROUNDTABLE_MODEL: ${ROUNDTABLE_MODEL:-}
  ROUNDTABLE_API_BASE: ${ROUNDTABLE_API_BASE:-}
  ROUNDTABLE_API_KEY: ${ROUNDTABLE_API_KEY:-}
  ROUNDTABLE_PUBLIC_URL: ${ROUNDTABLE_PUBLIC_URL:-}
  ROUNDTABLE_RETENTION_DAYS: ${ROUNDTABLE_RETENTION_DAYS:-}
  PREFECT_API_URL: http://prefect:4200/api
  PREFECT_API_AUTH_STRING: admin:${PREFECT_PASSWORD:?set it in .env}
  PREFECT_UI_URL: http://127.0.0.1:4200

x-part: &part
  <<: *image
  environment: *environment
  volumes: [home:/data]
  depends_on:
    setup: { condition: service_completed_successfully }

x-api: &api
  <<: *part
  command: [roundtable, api, --host, 0.0.0.0]
  environment:
    <<: *environment
    FORWARDED_ALLOW_IPS: "*" # They publish no port, so requests come through nginx.

services:
  mysql:
    image: mysql:9.6
    restart: unless-stopped
    environment:
      MYSQL_DATABASE: roundtable
      MYSQL_USER: roundtable
      MYSQL_PASSWORD: ${MYSQL_PASSWORD:?set it in .env}
      MYSQL_ROOT_PASSWORD: ${MYSQL_ROOT_PASSWORD:?set it in .env}
    volumes: [mysql:/var/lib/mysql]
    healthcheck: # Over TCP, which both databases keep closed during their first set-up.
      test: [CMD, mysqladmin, ping, --host=127.0.0.1]
      interval: 5s
      start_period: 120s

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: prefect
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=prefect]
      interval: 5s
      start_period: 60s

  # Prefect's server as `roundtable up` runs it: unlike the stock one, it keeps no events of what was deleted.
  prefect:
    <<: *image
    command: [roundtable, prefect, --host, 0.0.0.0]
    environment:
      ROUNDTABLE_DATABASE_URL: *database
      PREFECT_SERVER_DATABASE_CONNECTION_URL: postgresql+asyncpg://prefect:${POSTGRES_PASSWORD:?set it in .env}@postgres/prefect
      PREFECT_SERVER_API_AUTH_STRING: admin:${PREFECT_PASSWORD:?set it in .env}
      PREFECT_SERVER_ANALYTICS_ENABLED: "false"
      PREFECT_SERVER_UI_API_URL: /api
      PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT: "false"
      PREFECT_SERVER_UI_STATIC_DIRECTORY: /tmp/prefect-ui # Its own folder is not ours to write.
    ports: ["127.0.0.1:4200:4200"]
    depends_on:
      mysql: { condition: service_healthy }
      postgres: { condition: service_healthy }
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import http.client, sys; c = http.client.HTTPConnection('127.0.0.1', 4200); c.request('GET', '/api/ready'); sys.exit(c.getresponse().status != 200)
      interval: 5s
      start_period: 120s

  setup:
    <<: *part
    build: .
    command: [sh, -c, roundtable db upgrade && roundtable deploy]
    restart: "no"
    healthcheck: { disable: true }
    depends_on:
      mysql: { condition: service_healthy }
      prefect: { condition: service_healthy }

  api-1: *api
  api-2: *api

  worker:
    <<: *part
    command: [roundtable, worker]
    deploy: { replicas: 2 }
    healthcheck: { disable: true } # It has no port. /api/health counts the workers alive.

  nginx:
    image: nginx:stable-alpine
    restart: unless-stopped
    ports: ["${LISTEN:-127.0.0.1:8000}:80"]
    volumes: [./deploy/nginx.conf:/etc/nginx/conf.d/default.conf:ro]
    depends_on: # It looks their addresses up only when it starts.
      api-1: { condition: service_healthy, restart: true }
      api-2: { condition: service_healthy, restart: true }

volumes:
  home:
  mysql:
  postgres:
