#!/usr/bin/env bash
# Sets the output `allowed`, unless the event is a comment from someone without write access. This only saves the
# installation: prbot checks the comment and its author again.
set -euo pipefail

if [ "$GITHUB_EVENT_NAME" = issue_comment ]; then
  # The token is on standard input, where other processes cannot read it.
  response=$(curl --silent --show-error --globoff --retry 3 --max-time 60 --header @- --write-out '\n%{http_code}' \
    "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/collaborators/$COMMENTER/permission" <<<"Authorization: Bearer $GITHUB_TOKEN")
  status_code=${response##*$'\n'}
  if [ "$status_code" != 200 ] && [ "$status_code" != 404 ]; then
    echo "::error::Cannot read the permission of the commenter: HTTP status $status_code"
    exit 2
  fi
  write_access_pattern='"permission": *"(owner|admin|maintain|write)"'
  if ! [[ $response =~ $write_access_pattern ]]; then
    echo "Only a collaborator can request a review."
    exit 0
  fi
fi
echo allowed=true >>"$GITHUB_OUTPUT"
