#!/usr/bin/env bash
# Annotates the findings, and writes the whole answer to the job summary, since GitHub shows only ten annotations of a level.
set -uo pipefail

# xargs splits as a shell would, with quotes, but expands and runs nothing.
words=$(xargs printf '%s\n' <<<"$OPTIONS") || exit 2
arguments=()
while read -r argument; do
  [ -z "$argument" ] || arguments+=("$argument")
done <<<"$words"$'\n--\n'"$PATHS"

allocsim report -o github "${arguments[@]}"
[ $? -le 1 ] || exit 2
allocsim report -o markdown "${arguments[@]}" >>"$GITHUB_STEP_SUMMARY"
