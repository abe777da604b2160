default_install_hook_types: [pre-commit, pre-push]
repos:
  - repo: local
    hooks:
      - id: claimpin-verify
        name: claims and checks still hold
        # Status 3 means that nothing is recorded or required.
        entry: sh -c 'claimpin verify || test $? = 3'
        language: system
        pass_filenames: false
        always_run: true
        stages: [pre-commit]
      - id: claimpin-run-stale
        name: rerun stale checks
        entry: sh -c 'unset GIT_DIR GIT_INDEX_FILE; claimpin run --stale; claimpin verify || test $? = 3'
        language: system
        pass_filenames: false
        always_run: true
        stages: [pre-push]
