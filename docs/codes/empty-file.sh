echo '# Nothing was rendered.' > rendered.yaml
allocsim report rendered.yaml
