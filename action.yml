name: allocsim
description: Simulate Agones, KubeBlocks and scheduler manifests, and check their Scenarios' expectations
branding:
  icon: bar-chart-2
  color: blue

inputs:
  paths:
    description: The files and folders to simulate together, one on each line
    required: true
  namespace:
    description: The namespace of the manifests that name none, as with `kubectl apply -n`
    default: ""
  options:
    description: Further options of `allocsim report`, as on a command line, such as `-R --deny-warnings`
    default: ""
  base:
    description: What to compare with, which is a commit, a branch or a tag, or a folder that starts with `./` or `/`
    default: ""
  deny-worse:
    description: Whether an outcome that is worse than in `base` fails the step, as `true` or `false`
    default: "false"

runs:
  using: composite
  steps:
    - name: Install allocsim
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/.github/action/install.sh"
      env:
        REPOSITORY: ${{ github.action_repository }}
        REF: ${{ github.action_ref }}
    - name: Check the manifests
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/.github/action/check.sh"
      env:
        PATHS: ${{ inputs.paths }}
        NAMESPACE: ${{ inputs.namespace }}
        OPTIONS: ${{ inputs.options }}
        BASE: ${{ inputs.base }}
        DENY_WORSE: ${{ inputs.deny-worse }}
