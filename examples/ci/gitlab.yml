# The merge gate. Turn on "Pipelines must succeed", and require a code owner's
# review of this file: a change can edit the pipeline that judges it.
claimpin:
  image: golang:1.26 # any image with git, Go and whatever your checks need
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event" # merge trains too
  dependencies: [claimpin-review]
  variables:
    GIT_DEPTH: "0"
  script:
    - |
      # Offers the job's token to this GitLab alone. A private project that is
      # fetched with it must have this project on its job token allowlist.
      git_with_token() {
        git -c "credential.$CI_SERVER_URL.helper="'!f() { echo username=gitlab-ci-token; echo "password=$CI_JOB_TOKEN"; }; f' "$@"
      }
    - |
      # The base is the target branch as it is now, and what is judged is the merge.
      base=${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-}
      if [ -z "$base" ]; then
        remote=origin
        if [ "${CI_MERGE_REQUEST_PROJECT_ID:-}" != "${CI_PROJECT_ID:-}" ]; then remote=$CI_MERGE_REQUEST_PROJECT_URL.git; fi
        git_with_token fetch -q "$remote" "refs/heads/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME"
        base=$(git rev-parse FETCH_HEAD)
        git -c user.name=claimpin -c user.email=claimpin@invalid merge -q --no-edit "$base"
      fi
    - |
      # The label accepts the change's own policy.
      accept=false reviewed=false
      case ",${CI_MERGE_REQUEST_LABELS:-}," in *,claimpin-accept-policy,*) accept=true ;; esac
      if [ "${CLAIMPIN_REVIEWED:-no}" = "${CI_COMMIT_SHA:-}" ]; then reviewed=true; fi
      # A change reaches a train only after it has passed.
      if [ "${CI_MERGE_REQUEST_EVENT_TYPE:-}" = merge_train ]; then accept=true reviewed=true; fi
    - |
      bin=$(mktemp -d)
      src=$(mktemp -d)
      git -C "$src" init -q
      git_with_token -C "$src" fetch -q --depth 1 "https://git.example.com/tools/claimpin.git" "v1"
      git -C "$src" checkout -q FETCH_HEAD
      GOTOOLCHAIN=auto go build -C "$src" -o "$bin/claimpin" ./cmd/claimpin
      PATH=$bin:$PATH
    - |
      # An artifact must lie in the checkout. Git ignores this one, so that it is no check's input.
      mkdir -p .git/info
      echo /claimpin.html >>.git/info/exclude
    - claimpin gate --run --base "$base" --accept-policy="$accept" --reviewed="$reviewed" --junit claimpin-junit.xml --codequality claimpin-quality.json --html claimpin.html
  artifacts:
    when: always
    expose_as: claimpin page
    paths: [claimpin.html]
    reports:
      junit: claimpin-junit.xml
      codequality: claimpin-quality.json

# To pass what waits for a reviewer, such as a loosened test: run this job, then
# retry the job "claimpin". It counts for this commit, where a label would outlive a push.
claimpin-review:
  stage: .pre
  image: golang:1.26
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
      when: manual
      allow_failure: true # the pipeline does not wait for it
  variables:
    GIT_STRATEGY: none
  script:
    - echo "CLAIMPIN_REVIEWED=$CI_COMMIT_SHA" >claimpin-review.env
  artifacts:
    reports:
      dotenv: claimpin-review.env
