name: Nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  libfuzzer:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        target: [pipeline, module, round-trip, reader, verifier]
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v6
      - run: cargo install --locked cargo-fuzz
      - uses: actions/cache/restore@v5
        with:
          path: fuzz/corpus
          key: corpus-${{ matrix.target }}-${{ github.run_id }}
          restore-keys: corpus-${{ matrix.target }}-
      - name: Fuzz for an hour
        run: bash .ci/fuzz "$TARGET" 3600
      - name: Minimize the corpus
        run: cargo fuzz cmin -s none "$TARGET"
      - uses: actions/cache/save@v5
        if: always()
        with:
          path: fuzz/corpus
          key: corpus-${{ matrix.target }}-${{ github.run_id }}
      - name: Reduce and report what was found
        if: failure()
        run: bash .ci/triage "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        if: failure()
        with:
          name: libfuzzer-${{ matrix.target }}
          path: findings

  campaign:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v6
      - run: cargo run --locked --release -- fuzz --seed ${{ github.run_number }} --shard ${{ matrix.shard }}/4 --time 1h --profile
      - uses: actions/upload-artifact@v7
        if: failure()
        with:
          name: shard-${{ matrix.shard }}
          path: findings

  merge:
    needs: campaign
    if: failure()
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: actions/download-artifact@v8
        with:
          pattern: shard-*
          path: shards
      - run: cargo run --locked --release -- merge shards --out findings --summary "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        with:
          name: findings
          path: findings
