apiVersion: allocsim/v1
kind: Scenario
metadata:
  name: what-if
spec:
  seed: 1
  expect: []
