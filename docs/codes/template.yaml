apiVersion: multicluster.agones.dev/v1
kind: GameServerAllocationPolicy
metadata: {name: eu}
spec:
  priority: 1
  weight: {{ .Values.weight }} # not rendered
  connectionInfo: {clusterName: eu, namespace: games}
