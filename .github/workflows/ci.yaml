name: CI
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
    - uses: actions/checkout@v7
      with: {persist-credentials: false}
    - uses: actions/setup-go@v7
      with: {go-version-file: go.mod}
    - uses: mamba-org/setup-micromamba@v3
    - run: .ci/run
      shell: bash -el {0}
  race:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
    - uses: actions/checkout@v7
      with: {persist-credentials: false}
    - uses: actions/setup-go@v7
      with: {go-version-file: go.mod}
    - run: make test-race
