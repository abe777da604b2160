version: "2"
run:
  build-tags: [clients]
linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, gocritic, misspell, nilerr, revive, unconvert, unparam]
  exclusions:
    presets: [std-error-handling]
  settings:
    # The layers of docs/architecture.md. Each may import only those listed for it.
    depguard:
      rules:
        base:
          list-mode: lax
          files: ["${base-path}/internal/base/**", "!$test"]
          deny:
            - {pkg: github.com/claimpin/claimpin/, desc: "the layer base may not import it; see docs/architecture.md"}
          allow:
            - github.com/claimpin/claimpin/internal/base
        tree-and-run:
          list-mode: lax
          files: ["${base-path}/internal/tree/**", "${base-path}/internal/run/**", "!$test"]
          deny:
            - {pkg: github.com/claimpin/claimpin/, desc: "the layer tree-and-run may not import it; see docs/architecture.md"}
          allow:
            - github.com/claimpin/claimpin/internal/base
            - github.com/claimpin/claimpin/internal/tree
            - github.com/claimpin/claimpin/internal/run
        public-types:
          list-mode: lax
          files: ["${base-path}/gitstate/**", "${base-path}/signing/**", "${base-path}/evidence/**", "${base-path}/report/**", "!$test"]
          deny:
            - {pkg: github.com/claimpin/claimpin/, desc: "the layer public-types may not import it; see docs/architecture.md"}
          allow:
            - github.com/claimpin/claimpin/internal/base
            - github.com/claimpin/claimpin/internal/tree
            - github.com/claimpin/claimpin/internal/run
            - github.com/claimpin/claimpin/gitstate
            - github.com/claimpin/claimpin/signing
            - github.com/claimpin/claimpin/evidence
            - github.com/claimpin/claimpin/report
        model:
          list-mode: lax
          files: ["${base-path}/internal/model/**", "!$test"]
          deny:
            - {pkg: github.com/claimpin/claimpin/, desc: "the layer model may not import it; see docs/architecture.md"}
            - {pkg: os/exec, desc: "the model starts no program"}
            - {pkg: net/http, desc: "the model uses no network"}
          allow:
            - github.com/claimpin/claimpin/internal/base
            - github.com/claimpin/claimpin/internal/tree
            - github.com/claimpin/claimpin/internal/run
            - github.com/claimpin/claimpin/gitstate
            - github.com/claimpin/claimpin/signing
            - github.com/claimpin/claimpin/evidence
            - github.com/claimpin/claimpin/report
            - github.com/claimpin/claimpin/internal/model
        state:
          list-mode: lax
          files: ["${base-path}/internal/state/**", "!$test"]
          deny:
            - {pkg: github.com/claimpin/claimpin/, desc: "the layer state may not import it; see docs/architecture.md"}
          allow:
            - github.com/claimpin/claimpin/internal/base
            - github.com/claimpin/claimpin/internal/tree
            - github.com/claimpin/claimpin/internal/run
            - github.com/claimpin/claimpin/gitstate
            - github.com/claimpin/claimpin/signing
            - github.com/claimpin/claimpin/evidence
            - github.com/claimpin/claimpin/report
            - github.com/claimpin/claimpin/internal/model
            - github.com/claimpin/claimpin/internal/state
        view:
          list-mode: lax
          files: ["${base-path}/internal/view/**", "!$test"]
          deny:
            - {pkg: github.com/claimpin/claimpin/, desc: "the layer view may not import it; see docs/architecture.md"}
            - {pkg: github.com/claimpin/claimpin/internal/model/judge, desc: "a view renders results, and judges nothing"}
          allow:
            - github.com/claimpin/claimpin/internal/base
            - github.com/claimpin/claimpin/internal/tree
            - github.com/claimpin/claimpin/internal/run
            - github.com/claimpin/claimpin/gitstate
            - github.com/claimpin/claimpin/signing
            - github.com/claimpin/claimpin/evidence
            - github.com/claimpin/claimpin/report
            - github.com/claimpin/claimpin/internal/model
            - github.com/claimpin/claimpin/internal/view
        app:
          list-mode: lax
          files: ["${base-path}/internal/app/**", "!$test"]
          deny:
            - {pkg: github.com/claimpin/claimpin/, desc: "the layer app may not import it; see docs/architecture.md"}
          allow:
            - github.com/claimpin/claimpin/internal/base
            - github.com/claimpin/claimpin/internal/tree
            - github.com/claimpin/claimpin/internal/run
            - github.com/claimpin/claimpin/gitstate
            - github.com/claimpin/claimpin/signing
            - github.com/claimpin/claimpin/evidence
            - github.com/claimpin/claimpin/report
            - github.com/claimpin/claimpin/internal/model
            - github.com/claimpin/claimpin/internal/state
            - github.com/claimpin/claimpin/internal/view
            - github.com/claimpin/claimpin/internal/app
        public-operations:
          list-mode: lax
          files: ["${base-path}/checkpoint/**", "${base-path}/ciadapter/**", "!$test"]
          deny:
            - {pkg: github.com/claimpin/claimpin/, desc: "the layer public-operations may not import it; see docs/architecture.md"}
          allow:
            - github.com/claimpin/claimpin/internal/base
            - github.com/claimpin/claimpin/internal/tree
            - github.com/claimpin/claimpin/internal/run
            - github.com/claimpin/claimpin/gitstate
            - github.com/claimpin/claimpin/signing
            - github.com/claimpin/claimpin/evidence
            - github.com/claimpin/claimpin/report
            - github.com/claimpin/claimpin/internal/model
            - github.com/claimpin/claimpin/internal/state
            - github.com/claimpin/claimpin/internal/view
            - github.com/claimpin/claimpin/internal/app
            - github.com/claimpin/claimpin/checkpoint
            - github.com/claimpin/claimpin/ciadapter
        front:
          list-mode: lax
          files: ["${base-path}/internal/front/**", "!$test"]
          deny:
            - {pkg: github.com/claimpin/claimpin/, desc: "the layer front may not import it; see docs/architecture.md"}
          allow:
            - github.com/claimpin/claimpin/internal/base
            - github.com/claimpin/claimpin/report
            - github.com/claimpin/claimpin/evidence
            - github.com/claimpin/claimpin/internal/model/config
            - github.com/claimpin/claimpin/internal/model/history
            - github.com/claimpin/claimpin/internal/view
            - github.com/claimpin/claimpin/internal/app
            - github.com/claimpin/claimpin/internal/front
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
