name: Release

on:
  push:
    tags: ["v*.*.*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  cli:
    strategy:
      matrix:
        include:
          # musl makes one file that runs on any distribution.
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-musl }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          - { runner: macos-15, target: aarch64-apple-darwin }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
          - { runner: windows-2025, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v6
      - name: Build
        run: |
          rustup target add "$TARGET"
          cargo install --locked --path . --target "$TARGET" --root target/cli
      - name: Try it, and check that its version is the tag's
        run: |
          target/cli/bin/allocsim report www/examples/guard.yaml
          test "$(target/cli/bin/allocsim --version)" = "allocsim ${GITHUB_REF_NAME#v}"
      - name: Pack it under the name that the action asks for
        run: |
          cp LICENSE target/cli/bin
          cd target/cli/bin
          tar -czf "../allocsim-$RUNNER_OS-$RUNNER_ARCH.tar.gz" -- *
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: target/cli/*.tar.gz

  web:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - uses: mamba-org/setup-micromamba@v3
      - run: ./dev pack && cp dist/allocsim.html target
      - uses: actions/upload-artifact@v7
        with:
          name: web
          path: |
            target/allocsim-*.tgz
            target/allocsim.html

  publish:
    needs: [cli, web]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: sha256sum allocsim* >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes allocsim* SHA256SUMS
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
