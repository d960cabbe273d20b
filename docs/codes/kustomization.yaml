apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization # not applied
namespace: games
resources: [fleet.yaml, autoscaler.yaml]
