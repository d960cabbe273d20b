mkdir manifests
ln -s moved.yaml manifests/fleet.yaml
allocsim report manifests
