#!/usr/bin/env bash
# Puts the action's own version of the command line on the path: a release's build, or else one from this source.
set -euo pipefail

root=$RUNNER_TEMP/allocsim
mkdir -p "$root/bin"
cd "$root/bin"
if [[ $REF == v*.*.* ]]; then
  curl -fsSL "$GITHUB_SERVER_URL/$REPOSITORY/releases/download/$REF/allocsim-$RUNNER_OS-$RUNNER_ARCH.tar.gz" | tar -xz
else
  echo "Building allocsim, which takes a few minutes. A release's tag, such as @v0.1.0, downloads it instead."
  cargo install --quiet --locked --path "$GITHUB_ACTION_PATH" --root "$root"
fi
echo "$root/bin" >>"$GITHUB_PATH"
