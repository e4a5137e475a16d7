# Tests and packages every push. A tag `v<version>` also publishes the packages as a release.
name: Release

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  package:
    runs-on: ubuntu-24.04
    timeout-minutes: 150
    container:
      image: debian:12
      # The tests of the installer make namespaces and mount a small disk.
      options: --cap-add SYS_ADMIN --security-opt apparmor=unconfined --init
    defaults:
      run:
        shell: bash
    env:
      CCACHE_DIR: /tmp/caches/ccache
      DZ_SYSROOT_CACHE: /tmp/caches/sysroots
    steps:
      - name: Install what the actions need
        run: |
          apt-get update -qq
          apt-get install -y -qq --no-install-recommends bzip2 ca-certificates curl git zstd
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
          generate-run-shell: false
      # A release is built from nothing.
      - uses: actions/cache@v4
        if: github.ref_type != 'tag'
        with:
          path: /tmp/caches
          key: caches-${{ hashFiles('sysroots/**') }}-${{ github.sha }}
          restore-keys: caches-${{ hashFiles('sysroots/**') }}-
      - name: Test and lint
        run: .ci/run
      - name: Package for x86-64
        run: ./dev package
      - name: Package for Arm
        run: ./dev package --host aarch64-linux
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: build/package/dazzle-*
          compression-level: 0
          if-no-files-found: error

  # Each installer, on its own processor and without the build's packages.
  install:
    needs: package
    strategy:
      matrix:
        include:
          - { host: x86_64-linux, runner: ubuntu-22.04 }
          - { host: aarch64-linux, runner: ubuntu-22.04-arm }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 10
    env:
      HOST: ${{ matrix.host }}
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: packages
      - name: Install, and check the install
        run: |
          sha256sum --check dazzle-*-"$HOST".sha256
          install dazzle-*-"$HOST".run installer
          ./installer
          ~/.local/bin/dz doctor

  publish:
    if: github.ref_type == 'tag'
    needs: install
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: packages
      - name: Check that the tag names this version
        run: test -f "dazzle-${GITHUB_REF_NAME#v}-x86_64-linux.run"
      - name: Publish
        run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes dazzle-*
