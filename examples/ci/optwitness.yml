# Fuzzes your optimizer with optwitness. Copy this to .github/workflows/, and change the lines marked CHANGE.
name: optwitness

on:
  pull_request:
  schedule:
    - cron: "17 2 * * *"

permissions:
  contents: read

env:
  # CHANGE: reads a module on stdin and writes one to stdout, or names {in} and {out}.
  OPTIMIZER: build/bin/opt -S -passes=my-pass
  # CHANGE: the git URL that you install optwitness from.
  OPTWITNESS_URL: ${{ vars.OPTWITNESS_URL }}
  # A pull request always gets the same cases, so that only its own changes can fail it.
  SEED: ${{ github.event_name == 'schedule' && github.run_number || 0 }}
  BUDGET: ${{ github.event_name == 'schedule' && '--time=1h' || '--cases=100000' }}

jobs:
  fuzz:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2]
    steps:
      - uses: actions/checkout@v6
      - name: Build the optimizer
        run: make # CHANGE
      - run: cargo install --locked --git "$OPTWITNESS_URL" optwitness
      - name: Fuzz
        run: |
          known=()
          if [ -f known-findings.json ]; then known=(--known known-findings.json); fi
          optwitness fuzz --against "$OPTIMIZER" --seed "$SEED" --shard ${{ matrix.shard }}/2 "$BUDGET" "${known[@]}"
      - uses: actions/upload-artifact@v7
        if: failure()
        with:
          name: shard-${{ matrix.shard }}
          path: findings

  report:
    needs: fuzz
    if: failure()
    runs-on: ubuntu-latest
    steps:
      - run: cargo install --locked --git "$OPTWITNESS_URL" optwitness
      - uses: actions/download-artifact@v8
        with:
          pattern: shard-*
          path: shards
      - run: optwitness merge shards --out findings --summary "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        with:
          name: findings
          path: findings
