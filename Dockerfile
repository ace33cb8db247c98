# Any Debian 12 or later will do as the base.
ARG BASE=debian:bookworm-slim

# The image may run on another CPU than it was built on, so it holds several builds of Stockfish.
FROM ${BASE} AS engines
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates g++ make
COPY scripts/build-engine /usr/local/bin/
ARG BUILD_ENGINE=true
RUN mkdir /engines && case "$BUILD_ENGINE $(dpkg --print-architecture)" in \
    "true amd64") build-engine /engines x86-64-bmi2 x86-64-avx2 x86-64-sse41-popcnt ;; \
    "true arm64") build-engine /engines armv8-dotprod armv8 ;; \
    esac || echo "The build failed, so the image will use the packaged Stockfish."

FROM ${BASE}

RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates python3 python3-venv stockfish \
    && rm -rf /var/lib/apt/lists/*

COPY pyproject.toml constraints.txt README.md LICENSE /src/
COPY bot /src/bot
COPY cogs /src/cogs
RUN python3 -m venv /opt/kibitz \
    && /opt/kibitz/bin/pip install --no-cache-dir -c /src/constraints.txt "/src[postgres]" \
    && rm -rf /src \
    && useradd --system --uid 10001 --home-dir /data --create-home kibitz

# Kibitz takes a supplied engine/stockfish, else the best of these that runs, else Debian's.
COPY --from=engines /engines /opt/engine
COPY engine /opt/engine
ENV PATH=/opt/kibitz/bin:/opt/engine:/usr/bin:/bin \
    XDG_DATA_HOME=/data \
    KIBITZ_MONITORING__PORT=9180

USER kibitz
WORKDIR /data
VOLUME /data
HEALTHCHECK --start-period=60s CMD ["python3", "-c", "import os, urllib.request as web; web.urlopen(f\"http://127.0.0.1:{os.environ['KIBITZ_MONITORING__PORT']}/healthz\", timeout=5)"]
ENTRYPOINT ["kibitz"]
CMD ["run"]
