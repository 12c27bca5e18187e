name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      # .ci/run fetches the ntfy server with it.
      - uses: mamba-org/setup-micromamba@v2
      - name: Allow the namespaces that the agents are tested in
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run

  macos:
    runs-on: macos-15
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        # They differ in their signature and their libraries.
        node: [official, homebrew]
    steps:
      - uses: actions/checkout@v5
      - if: matrix.node == 'official'
        uses: actions/setup-node@v5
        with:
          node-version: 22
      - if: matrix.node == 'homebrew'
        run: |
          brew install node@24
          echo "$(brew --prefix node@24)/bin" >>"$GITHUB_PATH"
      - name: Install the terminals whose scripts are compiled
        run: brew install --cask iterm2 ghostty
      - run: .ci/macos
