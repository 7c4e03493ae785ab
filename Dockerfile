ARG BASE_IMAGE=docker.io/library/alpine:3.23
ARG RUST_IMAGE=docker.io/library/rust:1.95-alpine3.23

FROM $RUST_IMAGE AS build
RUN apk add --no-cache musl-dev
WORKDIR /source
COPY Cargo.toml Cargo.lock ./
COPY src src
RUN cargo build --release --locked

# A release replaces this stage with its own binaries: `--build-context binary=FOLDER`.
FROM scratch AS binary
ARG TARGETARCH
COPY --from=build /source/target/release/driftsift /$TARGETARCH/driftsift

FROM --platform=$BUILDPLATFORM $BASE_IMAGE AS helm
ARG TARGETARCH
ARG HELM_URL=https://get.helm.sh
ARG HELM_VERSION=v4.2.4
ARG HELM_SHA256_AMD64=c306b46f719b0a4da32d0f78ee21bf90ce8d602f15b22ab753f0674d1670a7f3
ARG HELM_SHA256_ARM64=564de2191b881e9f71b5606b25345821ea1682f06ab90499d3ab22b530176da1
RUN wget -q -O /helm.tar.gz "$HELM_URL/helm-$HELM_VERSION-linux-$TARGETARCH.tar.gz" \
 && case $TARGETARCH in amd64) sum=$HELM_SHA256_AMD64 ;; arm64) sum=$HELM_SHA256_ARM64 ;; esac \
 && echo "$sum  /helm.tar.gz" | sha256sum -c - \
 && tar -xzf /helm.tar.gz -C / "linux-$TARGETARCH/helm"

# The base brings CA certificates, and a shell so that one container can check and then publish.
FROM $BASE_IMAGE
ARG TARGETARCH
COPY --from=helm --chown=0:0 /linux-$TARGETARCH/helm /usr/local/bin/helm
COPY --from=binary /$TARGETARCH/driftsift /usr/local/bin/driftsift
# Helm needs a home that any user can write to.
ENV HOME=/tmp
USER 65532:65532
WORKDIR /tmp
ENTRYPOINT ["driftsift"]
