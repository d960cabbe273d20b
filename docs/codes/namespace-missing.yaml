apiVersion: v1
kind: ResourceQuota
metadata: {name: compute, namespace: shop, uid: 7f3c}
spec: {hard: {pods: "10"}}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: compute}
spec: {hard: {pods: "20"}}
