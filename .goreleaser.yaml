# `goreleaser release --snapshot --clean` builds the archives into dist/ and publishes nothing.
version: 2
project_name: ralph

before:
  hooks:
    - rm -rf .extras
    - go build -o .extras/ralph -ldflags "-X ralph/ui/cli.version={{ .Version }}" .
    - .extras/ralph man .extras/man
    - mkdir .extras/completions
    - sh -c '.extras/ralph completion bash > .extras/completions/ralph.bash'
    - sh -c '.extras/ralph completion zsh > .extras/completions/_ralph'
    - sh -c '.extras/ralph completion fish > .extras/completions/ralph.fish'
    - sh -c '.extras/ralph completion powershell > .extras/completions/ralph.ps1'
    # A release needs a clean work tree.
    - sh -c 'echo "*" > .extras/.gitignore'

builds:
  - env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X ralph/ui/cli.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - LICENSE
      - README*
      - docs
      - src: .extras/man/*
        dst: man
      - src: .extras/completions/*
        dst: completions

checksum:
  name_template: checksums.txt
