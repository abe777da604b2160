version: 2
project_name: claimpin

builds:
  - main: ./cmd/claimpin
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    # The commit's time, so that building a tag again gives the same bytes.
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - name_template: "{{ .ProjectName }}_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - README.md
      - docs/*.md
      - schemas/*.json

checksum:
  name_template: checksums.txt

changelog:
  sort: asc

release:
  draft: true
