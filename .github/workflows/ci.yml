name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:
  workflow_call:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, node: 20 }
          - { os: ubuntu-latest, node: 24 }
          - { os: macos-latest, node: 24 }
          # The other tests need a POSIX shell, signals, sockets or file modes.
          - os: windows-latest
            node: 24
            tests: tests/install/platforms tests/reading tests/writing tests/import tests/export tests/labels tests/reports
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@9c091bb21b7c1c1d1991bb908d89e4e9dddfe3e0
        with:
          persist-credentials: false
      - uses: actions/setup-node@395ad3262231945c25e8478fd5baf05154b1d79f
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      - run: npm ci --ignore-scripts
      - run: make check
        if: runner.os == 'Linux'
      - run: npm test -- ${{ matrix.tests }}
      - run: npx tsx scripts/check-install.ts

  homebox:
    name: Against Homebox's image
    runs-on: ubuntu-latest
    timeout-minutes: 45
    env:
      TEST_HOMEBOX_URL: http://127.0.0.1:7745
    steps:
      - uses: actions/checkout@9c091bb21b7c1c1d1991bb908d89e4e9dddfe3e0
        with:
          persist-credentials: false
      - uses: actions/setup-node@395ad3262231945c25e8478fd5baf05154b1d79f
        with:
          node-version: 24
          cache: npm
      - name: Start the release that the code was generated from
        run: |
          version=$(jq --raw-output '.version | ltrimstr("v")' spec/lock.json)
          docker run --detach --name homebox --publish 127.0.0.1:7745:7745 \
            --env HBOX_AUTH_API_KEY_PEPPER="$(openssl rand -hex 32)" --env HBOX_LOG_LEVEL=error \
            "ghcr.io/sysadminsmedia/homebox:$version"
          curl --fail --retry 30 --retry-delay 1 --retry-all-errors "$TEST_HOMEBOX_URL/api/v1/status"
      - run: make test
      - run: npx tsx scripts/check-install.ts image
      - run: docker logs --tail 200 homebox
        if: failure()
