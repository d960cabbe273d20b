# Zürich "eu"
kind: Example
---
# A notice.
# allocsim shows this as: {"version":1,"files":[],"scenario":"eu down","view":"routing","entry":"Routing in games","baseline":{"files":[{"name":"policy.yaml","text":"# Zürich \"eu\"\r\nkind: Example\n"},{"name":"what-if.yaml","text":""}],"scenario":"eu down","view":null},"secrets":1}
