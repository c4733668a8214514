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
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      # Lints, tests, the docs' commands, and a short run of each fuzz target.
      - run: bash .ci/run
      - name: Report what the fuzzers found
        if: failure()
        run: bash .ci/triage "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: findings
          path: findings
          if-no-files-found: ignore
