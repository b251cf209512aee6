#!/usr/bin/env bash
# Sets the output `path` to a preinstalled or a downloaded prbot. For a ref with no release it also sets `build`, and
# a later step compiles prbot to that path.
set -euo pipefail

release_pattern='^v[0-9]+\.[0-9]+\.[0-9]+(-[0-9A-Za-z.-]+)?$'

fail() {
  echo "::error::$1"
  exit 2
}

set_output() { echo "$1=$2" >>"$GITHUB_OUTPUT"; }

# Prints the release whose tag has the commit of ACTION_REF, if there is one.
find_release() {
  if [[ $ACTION_REF =~ $release_pattern ]]; then
    echo "$ACTION_REF"
    return
  fi
  [ -n "$ACTION_REF" ] || return 0
  local refs commit
  if ! refs=$(GIT_TERMINAL_PROMPT=0 git ls-remote --heads --tags "$REPOSITORY_URL"); then
    echo "::warning::Cannot list the releases; set the input version or binary" >&2
    return
  fi
  # The last match of an annotated tag is its commit.
  commit=$(awk -v ref="$ACTION_REF" '
    $2 == "refs/heads/" ref || $2 == "refs/tags/" ref || $2 == "refs/tags/" ref "^{}" { id = $1 }
    END { print id == "" ? ref : id }' <<<"$refs")
  awk -v commit="$commit" '$1 == commit && sub("^refs/tags/", "", $2) { print $2 }' <<<"${refs//^\{\}/}" |
    { grep -E "$release_pattern" || true; } | tail -n 1
}

# Downloads the file $1 of the release into the working directory. Returns 1 if the release does not have it.
download_file() {
  local status_code
  status_code=$(curl --silent --show-error --location --retry 3 --max-time 300 --output "$1" --write-out '%{http_code}' \
    "$REPOSITORY_URL/releases/download/$release/$1") || fail "Cannot download $1"
  case $status_code in
  200) ;;
  404) return 1 ;;
  *) fail "Cannot download $1: HTTP status $status_code" ;;
  esac
}

verify_archive() {
  local expected=$SHA256 actual
  if [ -z "$expected" ]; then
    download_file checksums.txt || fail "Release $release has no checksums.txt"
    expected=$(awk -v name="$1" '$2 == name { print $1 }' checksums.txt)
  fi
  if command -v sha256sum >/dev/null; then
    actual=$(sha256sum "$1")
  else
    actual=$(shasum -a 256 "$1")
  fi
  [ "${actual%% *}" = "$expected" ] || fail "The checksum of $1 is ${actual%% *}, expected '$expected'"
}

if [ -n "$BINARY" ]; then
  path=$(command -v "$BINARY") || fail "The input binary names no program"
  set_output path "$path"
  exit
fi

if [ -n "$VERSION" ] && ! [[ $VERSION =~ $release_pattern ]]; then
  fail "The input version must have the format vX.Y.Z"
fi
release=${VERSION:-$(find_release)}
if [ -n "$release" ] && [ -z "$SHA256" ] && [ "$(prbot version 2>/dev/null)" = "prbot $release" ]; then
  set_output path "$(command -v prbot)"
  exit
fi

case $RUNNER_OS in
macOS) os=darwin program=prbot ;;
Windows) os=windows program=prbot.exe ;;
*) os=linux program=prbot ;;
esac
architecture=$(tr '[:upper:]' '[:lower:]' <<<"${RUNNER_ARCH/X64/amd64}")
archive=prbot_${release}_${os}_$architecture.tar.gz
directory=$(mktemp -d "$RUNNER_TEMP/prbot.XXXXXX")
set_output path "$directory/$program"
cd "$directory"

if [ -n "$release" ] && download_file "$archive"; then
  verify_archive "$archive"
  tar -xzf "$archive" "$program"
elif [ -n "$VERSION$SHA256" ]; then
  fail "There is no release archive $archive"
else
  echo "The action's ref has no release for this platform, so prbot is built from source."
  set_output build true
fi
