# Checks LLVM's transform tests on four runners, then merges their reports into one verdict.
# Copy this to .github/workflows/, and adapt the paths and the step that builds opt.
name: Validate transforms

on: [pull_request]

permissions:
  contents: read

env:
  TESTS: llvm/test/Transforms
  BASELINE: llvm/test/refines-baseline.txt

jobs:
  check:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - name: Build opt
        run: |
          cmake -S llvm -B build -G Ninja -DCMAKE_BUILD_TYPE=Release
          ninja -C build opt
      - &install
        name: Install refines from the archive at the address in the variable REFINES_ARCHIVE
        env:
          ARCHIVE: ${{ vars.REFINES_ARCHIVE }}
        run: |
          mkdir "$RUNNER_TEMP/refines"
          curl --fail --location "$ARCHIVE" | tar -xz --strip-components=1 -C "$RUNNER_TEMP/refines"
          echo "$RUNNER_TEMP/refines/bin" >> "$GITHUB_PATH"
      - uses: actions/cache@v4
        with:
          path: .refines-cache
          key: refines-${{ matrix.shard }}-${{ github.sha }}
          restore-keys: refines-${{ matrix.shard }}-
      # Status 1 is a finding, which the merge judges against the baseline.
      - name: Check one shard
        run: >
          refines test "$TESTS" --opt=build/bin/opt --timeout=2 --cache=.refines-cache
          --shard=${{ matrix.shard }}/4 --format=json > shard-${{ matrix.shard }}.jsonl || [ $? = 1 ]
      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: shard-${{ matrix.shard }}.jsonl

  merge:
    needs: check
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - *install
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          merge-multiple: true
      - run: refines merge shard-*.jsonl --baseline="$BASELINE" --github --junit=junit.xml
