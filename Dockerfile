# Any Debian 12 or later will do as the base.
ARG BASE=debian:bookworm-slim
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

# An executable at engine/stockfish comes before Debian's generic build on the PATH.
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
