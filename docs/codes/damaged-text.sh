printf 'apiVersion: v1\nkind: Namespace\n' > games.yaml
printf 'metadata: {name: games, annotations: {site: Z\374rich}}\n' >> games.yaml
allocsim report games.yaml
