name: allocsim
description: Simulate Agones, KubeBlocks and scheduler manifests, and check their Scenarios' expectations
branding:
  icon: bar-chart-2
  color: blue

inputs:
  paths:
    description: The files and folders to simulate together, one on each line
    required: true
  options:
    description: Further options of `allocsim report`, as on a command line, such as `-R --deny-warnings`
    default: ""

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
        OPTIONS: ${{ inputs.options }}
