name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: write
jobs:
  release:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
    - uses: actions/checkout@v7
      with: {persist-credentials: false}
    - uses: actions/setup-go@v7
      with: {go-version-file: go.mod, cache: false}
    - run: make test
    - run: make dist VERSION="$GITHUB_REF_NAME" DOWNLOAD_URL="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/$GITHUB_REF_NAME"
    - run: gh release create "$GITHUB_REF_NAME" dist/* --verify-tag --notes-file CHANGELOG.md
      env:
        GH_TOKEN: ${{ github.token }}
