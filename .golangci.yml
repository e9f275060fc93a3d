version: "2"
linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, exhaustive, funlen, gocognit, gocritic, gocyclo, misspell, nestif, nolintlint, revive, thelper, unconvert, unparam]
  settings:
    exhaustive:
      default-signifies-exhaustive: true
    misspell:
      ignore-rules: [cancelled, cancelling]
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      rules:
        only-ui-knows-the-terminal:
          files: ["**/loop/**", "**/plan/**", "**/gitops/**", "**/config/**", "**/assets/**", "!$test"]
          deny:
            - {pkg: ralph/ui, desc: imports run from ui downwards}
            - {pkg: github.com/charmbracelet/bubble, desc: only ui knows Bubble Tea}
        foundations-stand-alone:
          files: ["**/plan/**", "**/gitops/**", "**/config/**", "**/assets/**", "!$test"]
          deny:
            - {pkg: ralph/loop, desc: the loop imports these and not the reverse}
        events-import-nothing:
          files: ["**/loop/event/**", "!$test"]
          deny:
            - {pkg: ralph/, desc: event is the vocabulary that all others share}
        decisions-are-pure:
          files: ["**/loop/schedule/**", "**/loop/plansync/**", "!$test"]
          list-mode: lax
          deny:
            - {pkg: os, desc: a pure function does no I/O}
            - {pkg: sync, desc: a pure function shares no state}
            - {pkg: ralph/gitops, desc: a pure function does no I/O}
            - {pkg: ralph/loop/recorder, desc: return what is to be recorded}
        one-door-to-copilot:
          files: ["$all", "!**/loop/agent/copilot/**"]
          deny:
            - {pkg: github.com/github/copilot-sdk, desc: use ralph/loop/agent/copilot}
        one-door-to-other-agents:
          files: ["$all", "!**/loop/agent/acp/**"]
          deny:
            - {pkg: github.com/coder/acp-go-sdk, desc: use ralph/loop/agent/acp}
            - {pkg: github.com/modelcontextprotocol/go-sdk, desc: use ralph/loop/agent/acp}
        one-door-to-git:
          files: ["$all", "!**/gitops/**"]
          deny:
            - {pkg: github.com/go-git, desc: use ralph/gitops}
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
