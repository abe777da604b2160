# The merge gate. Turn on "Pipelines must succeed", and require a code owner's
# review of this file: a change can edit the pipeline that judges it.
claimpin:
  image: golang:1.26 # any image with git, Go and whatever your checks need
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event" # merge trains too
  variables:
    GIT_DEPTH: "0"
  script:
    - |
      # The base is the target branch as it is now, and what is judged is the merge.
      base=${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-}
      if [ -z "$base" ]; then
        remote=origin
        if [ "${CI_MERGE_REQUEST_PROJECT_ID:-}" != "${CI_PROJECT_ID:-}" ]; then remote=$CI_MERGE_REQUEST_PROJECT_URL.git; fi
        git fetch -q "$remote" "refs/heads/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME"
        base=$(git rev-parse FETCH_HEAD)
        git -c user.name=claimpin -c user.email=claimpin@invalid merge -q --no-edit "$base"
      fi
    - |
      # The label accepts the change's own policy. A change reaches a train only after it has passed.
      accept=false
      case ",${CI_MERGE_REQUEST_LABELS:-}," in *,claimpin-accept-policy,*) accept=true ;; esac
      if [ "${CI_MERGE_REQUEST_EVENT_TYPE:-}" = merge_train ]; then accept=true; fi
    - |
      bin=$(mktemp -d)
      src=$(mktemp -d)
      git -C "$src" init -q
      git -C "$src" fetch -q --depth 1 "https://git.example.com/tools/claimpin.git" "v1"
      git -C "$src" checkout -q FETCH_HEAD
      GOTOOLCHAIN=auto go build -C "$src" -o "$bin/claimpin" ./cmd/claimpin
      PATH=$bin:$PATH
    - claimpin gate --run --base "$base" --accept-policy="$accept" --junit claimpin-junit.xml --codequality claimpin-quality.json
  artifacts:
    when: always
    reports:
      junit: claimpin-junit.xml
      codequality: claimpin-quality.json
