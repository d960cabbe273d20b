#!/usr/bin/env bash
# Annotates the findings, and writes the comparison and the whole answer to the job summary, since GitHub shows only ten
# annotations of a level.
set -uo pipefail

# GitHub drops a summary above 1 MiB.
SUMMARY_BYTES=1000000

stop() {
  echo "allocsim: $1" >&2
  exit 2
}

# Puts the commit that BASE names into the folder `base`.
check_out_base() {
  local commit depth=()
  # A rendered file would be missing from the base, and its change would go unseen.
  git --literal-pathspecs ls-files --error-unmatch -- "${paths[@]}" >/dev/null ||
    stop "git does not track all of the paths, so base must be a folder that has them too, such as ./base"
  if ! commit=$(git rev-parse --quiet --verify --end-of-options "$BASE^{commit}"); then
    # A depth would cut a full history short for the later steps.
    [ "$(git rev-parse --is-shallow-repository)" = false ] || depth=(--depth=1)
    git fetch --quiet --no-tags ${depth[@]+"${depth[@]}"} --end-of-options origin "$BASE" ||
      stop "base is no commit, branch or tag that can be fetched from origin; a folder starts with ./ or /"
    commit=$(git rev-parse --verify 'FETCH_HEAD^{commit}') || exit 2
  fi
  git worktree add --quiet --detach "$base" "$commit" || exit 2
  trap 'git worktree remove --force "$base"' EXIT
}

# Prints the comparison, and sets `worse` to its exit status.
compare() {
  base=$BASE
  # No name that git takes starts with a dot, a slash or a drive letter.
  if [[ $BASE != [./]* && $BASE != ?:* ]]; then
    base=$scratch/base
    check_out_base
  fi
  printf '## Compared with the base\n\n'
  allocsim diff -o markdown ${gate:+"$gate"} "${paths[@]/#/--path=}" ${options[@]+"${options[@]}"} -- "$base" .
  worse=$?
  [ "$worse" -le 1 ] || exit 2
  printf '\n## After the change\n\n'
}

case $DENY_WORSE in
  true) gate=--deny-worse ;;
  false) gate= ;;
  *) stop "deny-worse must be true or false" ;;
esac
[ -z "$gate" ] || [ -n "$BASE" ] || stop "deny-worse needs a base to compare with"

# xargs splits as a shell would, with quotes, but expands and runs nothing.
words=$(xargs printf '%s\n' <<<"${OPTIONS?}") || exit 2
options=() paths=()
while read -r word; do [ -z "$word" ] || options+=("$word"); done <<<"$words"
[ -z "${NAMESPACE-}" ] || options+=("--namespace=$NAMESPACE")
while read -r path; do [ -z "$path" ] || paths+=("$path"); done <<<"${PATHS?}"
[ ${#paths[@]} -gt 0 ] || stop "paths names no file or folder"
# The bash of macOS takes an empty array for an unset one.
arguments=(${options[@]+"${options[@]}"} -- "${paths[@]}")

allocsim report -o github "${arguments[@]}"
failed=$?
[ "$failed" -le 1 ] || exit 2

scratch=$(mktemp -d "$RUNNER_TEMP/allocsim.XXXXXX") || exit 2
summary=$scratch/summary.md
worse=0
[ -z "$BASE" ] || compare >"$summary"
allocsim report -o markdown "${arguments[@]}" >>"$summary"
[ $? -le 1 ] || exit 2

if [ "$(wc -c <"$summary")" -le $SUMMARY_BYTES ]; then
  cat "$summary"
else
  printf '**This is cut short, since GitHub takes only 1 MiB. The command line prints all of it.**\n\n'
  head -c $SUMMARY_BYTES "$summary" | sed '$d'
fi >>"$GITHUB_STEP_SUMMARY"

if [ "$worse" -gt "$failed" ]; then
  echo "::error title=allocsim::An outcome is worse than in the base. The job summary says which."
fi
exit $((failed || worse))
