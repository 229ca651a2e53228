name: Test

on: [push, pull_request, workflow_dispatch]

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      # Some tests compare files byte for byte.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - run: rustup toolchain install stable --profile minimal --no-self-update
      - run: cargo +stable test --locked

      - name: Time the library beside its peers
        if: runner.arch == 'ARM64'
        run: >-
          cargo +stable run --locked --profile bench --package costbench --features all-peers --
          run --peers --cipher aes-128,aes-256,seed --mode ecb,cbc,ctr,xts,gcm,adiantum --op encrypt,decrypt
          --size 64,1500,16KiB --label ${{ matrix.os }} --record record.json
      - uses: actions/upload-artifact@v6
        if: runner.arch == 'ARM64'
        with:
          name: record-${{ matrix.os }}
          path: record.json
          if-no-files-found: error
