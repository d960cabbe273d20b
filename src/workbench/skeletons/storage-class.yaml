apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: standard
provisioner: csi.example.com
volumeBindingMode: WaitForFirstConsumer
