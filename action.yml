name: bspgen
description: Validate FPGA boards and BSPs, and put bspgen on the PATH
inputs:
  paths: {description: "Board files, BSPs or folders of them, one to a line", default: "."}
  shard: {description: "Part i/n of the boards", default: "1/1"}
  strict: {description: "Let warnings fail", default: ""}
runs:
  using: composite
  steps:
    - uses: actions/setup-go@v5
      with: {go-version-file: "${{ github.action_path }}/go.mod", cache: false}
    - shell: bash
      env: {PATHS: "${{ inputs.paths }}", SHARD: "${{ inputs.shard }}", BSPGEN_STRICT: "${{ inputs.strict }}"}
      run: |
        GOBIN="$RUNNER_TEMP/bspgen" go -C "$GITHUB_ACTION_PATH" install ./cmd/bspgen
        echo "$RUNNER_TEMP/bspgen" >> "$GITHUB_PATH"
        paths=()
        while read -r path; do [ -z "$path" ] || paths+=("$path"); done <<< "$PATHS"
        "$RUNNER_TEMP/bspgen/bspgen" validate --format github --shard "$SHARD" -- "${paths[@]}"
