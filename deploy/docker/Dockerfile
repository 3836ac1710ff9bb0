# From the top of a clone or of a Linux release archive:
#
#   docker build -f deploy/docker/Dockerfile -t landfall .

FROM golang:1.26 AS build
WORKDIR /src
COPY . .
# An archive has the binary already, and no source.
RUN --mount=type=cache,target=/go/pkg/mod --mount=type=cache,target=/root/.cache/go-build \
    if [ -f go.mod ]; then CGO_ENABLED=0 go build -trimpath -ldflags "-s -w" -o landfall ./cmd/landfall; fi \
    && ./landfall --version \
    && mkdir -p writable/data writable/tmp \
    && chmod 1777 writable/data writable/tmp

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /src/landfall /usr/local/bin/
COPY --from=build --chown=65532:65532 /src/writable/ /
USER 65532:65532
# The data folder is /data/landfall-data, so no command needs --data.
WORKDIR /data
# NATS and the console.
EXPOSE 4222 8642
ENTRYPOINT ["/usr/local/bin/landfall"]
CMD ["serve", "--listen", "0.0.0.0:4222"]
