name: boardbench

on:
  push:
  pull_request:

permissions:
  contents: read

env:
  # What to install. To take it from a repository: --git URL --rev COMMIT boardbench
  BOARDBENCH: boardbench --version @VERSION@
  RUST: "@RUST@"

jobs:
  scenarios:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5

      - id: cache
        uses: actions/cache/restore@v4
        with:
          path: ~/.cargo/bin/boardbench
          key: ubuntu-24.04 ${{ env.RUST }} ${{ env.BOARDBENCH }}

      - name: Install boardbench, without its window
        if: steps.cache.outputs.cache-hit != 'true'
        run: |
          rustup toolchain install "$RUST" --profile minimal
          read -ra source <<< "$BOARDBENCH"
          cargo "+$RUST" install --locked --no-default-features "${source[@]}"

      # Saved before the scenarios run, so that a failure costs no second build.
      - if: steps.cache.outputs.cache-hit != 'true'
        uses: actions/cache/save@v4
        with:
          path: ~/.cargo/bin/boardbench
          key: ${{ steps.cache.outputs.cache-primary-key }}

      - name: Run the scenarios
        run: boardbench run scenarios --html results/index.html --json results/results.json --junit results/junit.xml

      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: results
          path: results
