mkdir -p base/eu
printf 'apiVersion: v1\nkind: Namespace\nmetadata: {name: eu}\n' | tee base/eu/a.yaml > base/a.yaml
allocsim report base
