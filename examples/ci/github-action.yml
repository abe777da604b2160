# The merge gate. Make the "gate" job a required status check, and require a
# code owner's review of this file: a change can edit the workflow that judges it.
name: claimpin
# The step "Read the labels" finds the run that a label started by this name.
run-name: >-
  ${{ github.event.action == 'labeled' && format('Label {0}', github.event.label.name) || 'Gate' }}
  on ${{ github.event.number || 'the queue' }}
  into ${{ github.base_ref || github.event.merge_group.base_ref }}

on:
  pull_request:
    # "edited" covers a change of base branch.
    types: [opened, synchronize, reopened, edited, labeled, unlabeled]
  merge_group:

permissions:
  contents: read
  actions: read # earlier runs of this workflow, and claims that pin a CI artifact
  issues: read # claims that answer an issue

jobs:
  # Give this job no "if" and no path filter: a skipped job satisfies a required check.
  gate:
    runs-on: ubuntu-latest
    steps:
      # claimpin-accept-policy accepts the change's own policy. claimpin-reviewed passes
      # what waits for a reviewer, such as a loosened test. A label counts for the commit
      # that it was added at: after another push, remove it and add it again.
      - name: Read the labels
        shell: bash
        env:
          GITHUB_TOKEN: ${{ github.token }}
        run: |
          event() { jq -r "$1" "$GITHUB_EVENT_PATH"; }
          counts() {
            # A change reaches the queue only after it has passed.
            if [ "$GITHUB_EVENT_NAME" = merge_group ]; then return 0; fi
            if [ "$(event "any(.pull_request.labels[]; .name == \"$1\")")" != true ]; then return 1; fi
            if [ "$(event '"\(.action) \(.label.name)"')" = "labeled $1" ]; then return 0; fi
            workflow=$(basename "${GITHUB_WORKFLOW_REF%%@*}")
            runs=$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/actions/workflows/$workflow/runs
            curl -fsS --retry 3 -H "Authorization: Bearer $GITHUB_TOKEN" "$runs?event=pull_request&per_page=100&head_sha=$(event .pull_request.head.sha)" |
              jq -e --arg name "Label $1 on $(event .number) into $GITHUB_BASE_REF" 'any(.workflow_runs[]; .display_title == $name)' >/dev/null
          }
          accept=false reviewed=false
          if counts claimpin-accept-policy; then accept=true; fi
          if counts claimpin-reviewed; then reviewed=true; fi
          printf 'ACCEPT_POLICY=%s\nREVIEWED=%s\n' "$accept" "$reviewed" >>"$GITHUB_ENV"

      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # fetches the base, whose claimpin.toml is the policy
          persist-credentials: false

      # Set up here whatever your checks need.

      - uses: "example/claimpin/ciadapter@v1" # claimpin gate --run
        with:
          run: true
          accept-policy: ${{ env.ACCEPT_POLICY }}
          reviewed: ${{ env.REVIEWED }}
          html: ${{ runner.temp }}/claimpin.html

      - name: Upload the page for reviewers
        if: ${{ !cancelled() }}
        continue-on-error: true # only the gate decides
        uses: actions/upload-artifact@v7
        with:
          path: ${{ runner.temp }}/claimpin.html
          archive: false # so that it opens in the browser
          if-no-files-found: ignore
