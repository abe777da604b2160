name: claimpin gate
description: >-
  Passes only if the required checks hold on this very content and the change's
  claims still answer the present requirements. Check out with fetch-depth 0 first.

inputs:
  base:
    description: The commit whose claimpin.toml is the policy. By default, the base of the pull request or merge group.
    default: ""
  run:
    description: Run the policy's checks that are not verified (true or false).
    default: "true"
  accept-policy:
    description: Take the change's own policy and protected files (true or false). For a maintainer to decide.
    default: "false"
  reviewed:
    description: Pass what waits for a reviewer, such as a loosened test (true or false). For a reviewer to decide, for one head commit.
    default: "false"
  artifacts:
    description: Files about to be shipped, one a line. Each must be the output of a verified run.
    default: ""
  html:
    description: A file to which the result is also written, as one self-contained page. A later step can upload it.
    default: ""
  working-directory:
    description: A directory of the checkout to judge.
    default: "."
  binary:
    description: An installed claimpin. By default the action builds its own copy with the runner's Go.
    default: ""
  token:
    description: Reads the CI artifacts and issues that claims pin.
    default: ${{ github.token }}

outputs:
  ok:
    description: true if the gate passed, else false.
    value: ${{ steps.gate.outputs.ok }}
  verdict:
    description: The worst verdict that blocks; verified on a pass; empty if there was nothing to judge.
    value: ${{ steps.gate.outputs.verdict }}
  blocking:
    description: How many items block.
    value: ${{ steps.gate.outputs.blocking }}
  blocking-ids:
    description: The IDs of the items that block, as a JSON array.
    value: ${{ steps.gate.outputs.blocking-ids }}

runs:
  using: composite
  steps:
    - id: gate
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        GATE_BASE: ${{ inputs.base }}
        GATE_RUN: ${{ inputs.run }}
        GATE_ACCEPT_POLICY: ${{ inputs.accept-policy }}
        GATE_REVIEWED: ${{ inputs.reviewed }}
        GATE_ARTIFACTS: ${{ inputs.artifacts }}
        GATE_HTML: ${{ inputs.html }}
        GATE_BINARY: ${{ inputs.binary }}
        GITHUB_TOKEN: ${{ inputs.token }}
      run: |
        if [ -z "$GATE_BINARY" ]; then
          if ! command -v go >/dev/null; then
            echo "::error::Building claimpin needs Go. Add actions/setup-go before this step, or set the input binary."
            exit 2
          fi
          GATE_BINARY=$(mktemp -d)/claimpin$(go env GOEXE)
          GOTOOLCHAIN=auto go build -C "$GITHUB_ACTION_PATH/.." -buildvcs=false -o "$GATE_BINARY" ./cmd/claimpin
        fi
        args=(gate "--run=$GATE_RUN" "--accept-policy=$GATE_ACCEPT_POLICY")
        # A binary of the first release lacks these two flags.
        if [ "$GATE_REVIEWED" != false ]; then args+=("--reviewed=$GATE_REVIEWED"); fi
        if [ -n "$GATE_HTML" ]; then args+=("--html=$GATE_HTML"); fi
        if [ -n "$GATE_BASE" ]; then args+=("--base=$GATE_BASE"); fi
        while read -r artifact; do
          if [ -n "$artifact" ]; then args+=("--artifact=$artifact"); fi
        done <<<"${GATE_ARTIFACTS//$'\r'/}"
        "$GATE_BINARY" "${args[@]}"
