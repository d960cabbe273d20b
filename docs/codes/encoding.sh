printf 'apiVersion: v1\nkind: Namespace\nmetadata: {name: games}\n' > utf-8.yaml
iconv -f UTF-8 -t UTF-16LE utf-8.yaml > games.yaml
allocsim report games.yaml
