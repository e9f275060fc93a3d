name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      # Golden screens and generated pages are compared byte for byte.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: actions/setup-node@v5
        with:
          node-version: 22

      - name: Hold the test's GitHub to the published API
        if: runner.os == 'Linux'
        run: |
          npm install --prefix "$RUNNER_TEMP/openapi" @octokit/openapi@24.0.0
          OPENAPI_DESCRIPTION=$RUNNER_TEMP/openapi/node_modules/@octokit/openapi/generated/api.github.com.json \
            go test -tags openapi ./plan/github/... ./loop/publish/... ./assets/... ./ui/cli

      - run: go vet ./...

      # The end-to-end tests install the Copilot CLI that Ralph is pinned to. They need no account.
      - name: Test
        if: runner.os != 'Windows'
        run: go test ./...

      # The agent of the end-to-end tests speaks a POSIX shell, and on Windows Copilot has PowerShell.
      - name: Test, with the demo as the run from end to end
        if: runner.os == 'Windows'
        run: |
          go test -short ./...
          go run . demo --plain

  audit:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: go run golang.org/x/vuln/cmd/govulncheck@v1.11.0 ./...
      - run: go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0 run
