# A tag such as v0.2.0 makes a draft release with the archives of scripts/release.
name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  linux-and-windows:
    runs-on: ubuntu-latest
    # Its C library is that of Raspberry Pi OS bookworm.
    container: rust:1.95-bookworm
    strategy:
      matrix:
        target: [x86_64-unknown-linux-gnu, aarch64-unknown-linux-gnu, x86_64-pc-windows-gnu]
    steps:
      - uses: actions/checkout@v4
      - run: |
          apt-get update
          apt-get install -y --no-install-recommends \
            gcc-aarch64-linux-gnu libc6-dev-arm64-cross gcc-mingw-w64-x86-64 nasm zip
      - run: scripts/release ${{ matrix.target }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: target/archives/stackchan-bridge*
          if-no-files-found: error

  macos:
    runs-on: macos-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup default 1.95
      - run: scripts/release
      - uses: actions/upload-artifact@v4
        with:
          name: macos
          path: target/archives/stackchan-bridge*
          if-no-files-found: error

  draft:
    needs: [linux-and-windows, macos]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum stackchan-bridge* >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes stackchan-bridge* SHA256SUMS
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
