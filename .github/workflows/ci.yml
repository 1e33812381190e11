name: CI
on: [push, pull_request]
permissions:
  contents: read
jobs:
  ci:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    container:
      image: debian:12
      # ThreadSanitizer needs addresses that are not randomised.
      options: --init --security-opt seccomp=unconfined
    steps:
      - name: Install what the checkout and the lint need
        run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git python3
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # tools/check-release builds earlier commits
      - run: git config --global --add safe.directory '*' && .ci/run
