# The merge gate. Make the "gate" job a required status check, and require a
# code owner's review of this file: a change can edit the workflow that judges it.
name: claimpin

on:
  pull_request:
    # "edited" covers a change of base branch.
    types: [opened, synchronize, reopened, edited, labeled]
  merge_group:

permissions:
  contents: read
  actions: read # claims that pin a CI artifact
  issues: read # claims that answer an issue

jobs:
  # Give this job no "if" and no path filter: a skipped job satisfies a required check.
  gate:
    runs-on: ubuntu-latest
    env:
      # Adding the label accepts the change's own policy as it stands; after another
      # push, remove the label and add it again. A change reaches the queue only
      # after it has passed.
      ACCEPT_POLICY: ${{ github.event_name == 'merge_group' || (github.event.action == 'labeled' && github.event.label.name == 'claimpin-accept-policy') }}
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # fetches the base, whose claimpin.toml is the policy
          persist-credentials: false

      # Set up here whatever your checks need.

      - uses: "example/claimpin/ciadapter@v1" # claimpin gate --run
        with:
          run: true
          accept-policy: ${{ env.ACCEPT_POLICY }}
