FROM node:22-bookworm-slim AS node


FROM python:3.11-slim-bookworm AS build

# For the build hook, which puts the web app in the wheel.
COPY --from=node /usr/local/bin/node /usr/local/bin/
COPY --from=node /usr/local/lib/node_modules/npm /usr/local/lib/node_modules/npm
RUN ln -s ../lib/node_modules/npm/bin/npm-cli.js /usr/local/bin/npm

RUN pip install --no-cache-dir uv==0.13.15 \
    && python -m venv --without-pip /opt/roundtable
ENV VIRTUAL_ENV=/opt/roundtable UV_COMPILE_BYTECODE=1 UV_NO_CACHE=1
WORKDIR /source

# As a constraint, the lock fixes every version and leaves the development tools out.
COPY pyproject.toml requirements.lock ./
RUN uv pip install --requirement pyproject.toml --constraint requirements.lock

COPY . .
RUN uv pip install --no-deps .


FROM python:3.11-slim-bookworm

# The tool `bash` needs bubblewrap, and the local model libgomp1.
# The base image comes without the standard library's bytecode.
# Debian drops a version once it is superseded, so a pin would break the build.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install --yes --no-install-recommends bubblewrap libgomp1 \
    && rm -rf /var/lib/apt/lists/* \
    && python -m compileall -q /usr/local/lib/python3.11 -x '/(site-packages|tests?)/' \
    && useradd --uid 10001 --user-group --create-home roundtable \
    && install --directory --owner roundtable --group roundtable --mode 700 /data
COPY --from=build /opt/roundtable /opt/roundtable

# The last three are for the `prefect` command; `roundtable` sets them itself.
ENV PATH=/opt/roundtable/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    ROUNDTABLE_HOME=/data \
    XDG_CACHE_HOME=/data/cache \
    DO_NOT_TRACK=1 \
    PREFECT_SERVER_ANALYTICS_ENABLED=false \
    PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY=false

USER 10001:10001
WORKDIR /data
VOLUME /data
EXPOSE 8000

# Not urllib, which would go through a proxy named in the environment.
HEALTHCHECK --interval=10s --timeout=5s --start-period=90s \
    CMD ["python", "-c", "import http.client, sys; c = http.client.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/api/health'); sys.exit(c.getresponse().status != 200)"]

# It refuses this address until there is a user: see docs/how-to/deploy.md.
CMD ["roundtable", "up", "--host", "0.0.0.0"]
