name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    # Debian has every release of LLVM that the tests compare with.
    container: rust:1.95-bookworm
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v6
      - uses: mamba-org/setup-micromamba@v3
      # Lints, tests, the docs' commands, and a short run of each fuzz target.
      - run: bash .ci/run
      - name: Report what the fuzzers found
        if: failure()
        run: bash .ci/triage "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        if: failure()
        with:
          name: findings
          path: findings
          if-no-files-found: ignore

  installs:
    runs-on: ubuntu-latest
    container: rust:1.95-bookworm
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
      - run: apt-get update && apt-get install -y --no-install-recommends python3-pip
      - run: bash .ci/installs --debug
