name: vzone
description: Reviews vSphere manifests on a pull request, with one comment and one check
inputs:
  token:
    description: A token that reads contents, and writes pull requests and checks
    default: ${{ github.token }}
  name:
    description: The name of the check
    default: vzone
  fail-on:
    description: The minimum severity that fails the check (error, warning, info or never)
    default: error
  old:
    description: A directory rendered from the base, to use instead of its files
    default: ""
  new:
    description: A directory rendered from the merge, to use instead of its files
    default: ""
  binary:
    description: The path or the command name of a preinstalled prbot. Nothing is downloaded
    default: ""
  version:
    description: The release to download, as vX.Y.Z. The default is the release of the action's own ref
    default: ""
  repository-url:
    description: The repository that has the releases, or a mirror of its releases/download directory
    default: https://github.com/kubectl-vzone/vzone
  sha256:
    description: The checksum of the archive. The default is the one in the release's checksums.txt
    default: ""
runs:
  using: composite
  steps:
  - id: request
    shell: bash
    env:
      GITHUB_TOKEN: ${{ inputs.token }}
      COMMENTER: ${{ github.event.comment.user.login }}
    run: bash "$GITHUB_ACTION_PATH/deploy/action/check-commenter.sh"
  - id: install
    if: steps.request.outputs.allowed == 'true'
    shell: bash
    env:
      ACTION_REF: ${{ github.action_ref }}
      BINARY: ${{ inputs.binary }}
      VERSION: ${{ inputs.version }}
      REPOSITORY_URL: ${{ inputs.repository-url }}
      SHA256: ${{ inputs.sha256 }}
    run: bash "$GITHUB_ACTION_PATH/deploy/action/install.sh"
  # Nothing is cached, because pull_request_target and issue_comment may not write the cache.
  - if: steps.install.outputs.build == 'true'
    uses: actions/setup-go@v7
    with: {go-version: "1.27", cache: false}
  - if: steps.install.outputs.build == 'true'
    shell: bash
    env:
      PRBOT: ${{ steps.install.outputs.path }}
    run: CGO_ENABLED=0 go build -C "$GITHUB_ACTION_PATH" -trimpath -ldflags='-s -w' -o "$PRBOT" ./cmd/prbot
  - if: steps.request.outputs.allowed == 'true'
    shell: bash
    env:
      GITHUB_TOKEN: ${{ inputs.token }}
      PRBOT: ${{ steps.install.outputs.path }}
      NAME: ${{ inputs.name }}
      FAIL_ON: ${{ inputs.fail-on }}
      OLD: ${{ inputs.old }}
      NEW: ${{ inputs.new }}
    run: '"$PRBOT" review --name="$NAME" --fail-on="$FAIL_ON" ${OLD:+--old="$OLD"} ${NEW:+--new="$NEW"}'
