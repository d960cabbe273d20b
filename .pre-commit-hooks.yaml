- id: allocsim
  name: allocsim
  description: Simulate the manifests that `args` names, and check their Scenarios' expectations
  entry: allocsim report
  language: rust
  types_or: [yaml, json]
  # The files give their answer together, so the changed ones alone would not do.
  pass_filenames: false
