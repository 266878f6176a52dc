name: handrail plugin gate
description: Grade a Claude Code or Codex plugin, skill or marketplace, and annotate what would fail to load.
branding:
  icon: check-square
  color: green
inputs:
  path:
    description: The folder to grade.
    default: .
  profile:
    description: The profile to grade with. Empty leaves it to the plugin's own config.
    default: ""
  mode:
    description: local, or published-verdict to keep the plugin's config from softening the grade.
    default: ""
runs:
  using: composite
  steps:
    - shell: bash
      # Inputs reach the shell as variables, so that they stay text.
      env:
        GATE_PATH: ${{ inputs.path }}
        GATE_PROFILE: ${{ inputs.profile }}
        GATE_MODE: ${{ inputs.mode }}
      run: |
        "$GITHUB_ACTION_PATH/hooks/handrail" plugin-gate --gha \
          ${GATE_PROFILE:+"--profile=$GATE_PROFILE"} ${GATE_MODE:+"--mode=$GATE_MODE"} -- "$GATE_PATH"
