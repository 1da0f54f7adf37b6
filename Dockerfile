# docs/how-to/service.md says how to run the image.

FROM rust:1.95-slim-bookworm AS build
WORKDIR /src
COPY . .
RUN cargo build --release --locked --package stackchan-bridge

FROM debian:bookworm-slim
# curl is for the health check. Versions are not pinned, since Debian drops the old ones.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates curl \
    && rm -rf /var/lib/apt/lists/* \
    && groupadd --gid 10001 stackchan \
    && useradd --uid 10001 --gid 10001 --no-log-init --home-dir /data --shell /usr/sbin/nologin stackchan \
    && install --directory --owner 10001 --group 10001 --mode 0700 /data
COPY --from=build /src/target/release/stackchan-bridge /usr/local/bin/

USER 10001:10001
ENV STACKCHAN_DIR=/data
WORKDIR /data
VOLUME /data
# Devices and operators; the homeserver; other venues.
EXPOSE 8780 8781 8782
HEALTHCHECK --interval=30s --timeout=5s --start-period=30s \
    CMD ["curl", "--fail", "--silent", "--show-error", "--noproxy", "*", "http://127.0.0.1:8780/health/live"]
ENTRYPOINT ["stackchan-bridge"]
CMD ["serve"]
