name: boardbench

on:
  push:
  pull_request:

permissions:
  contents: read

env:
  # Where boardbench comes from, as `cargo install` takes it: --git URL --rev COMMIT boardbench
  BOARDBENCH: "@SOURCE@"
  RUST: "@RUST@"

jobs:
  scenarios:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7

      - id: cache
        uses: actions/cache/restore@v6
        with:
          path: ~/.cargo/bin/boardbench
          key: ubuntu-24.04 ${{ env.RUST }} ${{ env.BOARDBENCH }}

      - name: Install boardbench, without its window
        if: steps.cache.outputs.cache-hit != 'true'
        run: |
          : "${BOARDBENCH:?fill it in at the top of this workflow}"
          rustup toolchain install "$RUST" --profile minimal
          read -ra source <<< "$BOARDBENCH"
          cargo "+$RUST" install --locked --no-default-features "${source[@]}"

      # Saved before the scenarios run, so that a failure costs no second build.
      - if: steps.cache.outputs.cache-hit != 'true'
        uses: actions/cache/save@v6
        with:
          path: ~/.cargo/bin/boardbench
          key: ${{ steps.cache.outputs.cache-primary-key }}

@TOOLS@@BUILD@      - name: Run the scenarios
        run: boardbench run scenarios --html results/index.html --json results/results.json --junit results/junit.xml

      # A pull request is also compared with the results of the branch that it would be merged into.
      - if: github.event_name == 'pull_request'
        uses: actions/checkout@v7
        with:
          ref: ${{ github.event.pull_request.base.sha }}
          path: .base
@BUILD_BASE@      - name: Make the baseline
        id: baseline
        if: github.event_name == 'pull_request' && hashFiles('.base/scenarios/**') != ''
        working-directory: .base
        # Status 1 is a failed scenario, which this pull request may be there to fix.
        run: boardbench run scenarios --json ../results/baseline.json || test $? -eq 1
      - name: Compare with the baseline
        if: steps.baseline.outcome == 'success'
        run: boardbench run scenarios --baseline results/baseline.json --html results/changes.html

      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: results
          path: results
