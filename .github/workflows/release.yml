# Pushing the tag of the version in Cargo.toml publishes its binaries and its image.
name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+*"]

permissions: {}

defaults:
  run:
    shell: bash

jobs:
  binary:
    strategy:
      matrix:
        include:
          - { target: x86_64-unknown-linux-musl, runner: ubuntu-24.04 }
          - { target: aarch64-unknown-linux-musl, runner: ubuntu-24.04-arm }
          - { target: x86_64-apple-darwin, runner: macos-15 }
          - { target: aarch64-apple-darwin, runner: macos-15 }
    runs-on: ${{ matrix.runner }}
    permissions:
      contents: read
    env:
      TARGET: ${{ matrix.target }}
      CC_x86_64_unknown_linux_musl: musl-gcc
      CC_aarch64_unknown_linux_musl: musl-gcc
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - name: Check that the tag is the version
        run: grep -Fx "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install --yes musl-tools
      - name: Build
        run: |
          toolchain=$(sed -n 's/^rust-version = "\(.*\)"$/\1/p' Cargo.toml)
          rustup toolchain install "$toolchain" --profile minimal --target "$TARGET"
          cargo "+$toolchain" build --release --locked --target "$TARGET"
          cp LICENSE "target/$TARGET/release"
          tar -czf "driftsift-$TARGET.tar.gz" -C "target/$TARGET/release" driftsift LICENSE
      - uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: ${{ matrix.target }}
          path: driftsift-*.tar.gz
          if-no-files-found: error

  publish:
    needs: binary
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      packages: write
      id-token: write
      attestations: write
      artifact-metadata: write
    env:
      # A private repository can attest only on Enterprise Cloud, where the variable ATTEST turns
      # that on. Enterprise Server cannot at all.
      CAN_ATTEST: >-
        ${{ github.server_url == 'https://github.com' && !github.event.repository.private ||
        vars.ATTEST == 'true' }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          path: dist
          merge-multiple: true
      - name: Let the Arm image install its packages
        run: sudo apt-get update && sudo apt-get install --yes qemu-user-static
      - uses: docker/setup-buildx-action@bb05f3f5519dd87d3ba754cc423b652a5edd6d2c # v4.2.0
      - uses: docker/login-action@dbcb813823bdd20940b903addbd779551569679f # v4.6.0
        with:
          registry: ghcr.io
          username: ${{ github.actor }}
          password: ${{ github.token }}

      - name: Push the image, made from the same binaries
        id: image
        run: |
          mkdir -p binary/amd64 binary/arm64
          tar -xzf dist/driftsift-x86_64-unknown-linux-musl.tar.gz -C binary/amd64 driftsift
          tar -xzf dist/driftsift-aarch64-unknown-linux-musl.tar.gz -C binary/arm64 driftsift
          name=ghcr.io/${GITHUB_REPOSITORY,,}
          docker buildx build . --push --platform linux/amd64,linux/arm64 \
            --build-context binary=binary --tag "$name:${GITHUB_REF_NAME#v}" \
            --label "org.opencontainers.image.source=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" \
            --metadata-file image.json
          digest=$(jq --exit-status --raw-output '."containerimage.digest"' image.json)
          docker run --rm "$name@$digest" --version
          printf 'name=%s\ndigest=%s\n' "$name" "$digest" >>"$GITHUB_OUTPUT"

      - name: Write what the Action looks for, and the checksums
        env:
          IMAGE: ${{ steps.image.outputs.name }}@${{ steps.image.outputs.digest }}
        run: |
          fingerprint=$(action_root=. bash -c 'source action/release.sh && source_fingerprint')
          cd dist
          printf 'source %s\nimage %s\n' "$fingerprint" "$IMAGE" >release.txt
          sha256sum driftsift-* release.txt >SHA256SUMS

      - uses: actions/attest@1e69f48acb82d1966a394da916b4c1698aa569d6 # v4.2.2
        if: env.CAN_ATTEST == 'true'
        with:
          subject-path: dist/*
      - uses: actions/attest@1e69f48acb82d1966a394da916b4c1698aa569d6 # v4.2.2
        if: env.CAN_ATTEST == 'true'
        with:
          subject-name: ${{ steps.image.outputs.name }}
          subject-digest: ${{ steps.image.outputs.digest }}
          push-to-registry: true

      - name: Create the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes dist/*
