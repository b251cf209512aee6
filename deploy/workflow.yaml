name: vzone
on:
  # Safe for forks: nothing is checked out, and no code from the pull request is run.
  pull_request_target:
    types: [opened, synchronize, reopened, ready_for_review, edited, labeled, unlabeled]
  merge_group:
  issue_comment:
    types: [created]
permissions:
  contents: read
  pull-requests: write
  checks: write
jobs:
  review:
    if: >-
      github.event_name != 'issue_comment' || github.event.issue.pull_request &&
      (startsWith(github.event.comment.body, '/vzone') || startsWith(github.event.comment.body, '/retest'))
    # A new job cancels a waiting one in its group, so a comment from someone without access has a group of its own.
    concurrency: >-
      vzone-${{ github.event.pull_request.number || github.event.issue.number || github.ref }}-${{ github.event.comment.user.id }}
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
    - uses: kubectl-vzone/vzone@main # pin a release, so that its binary is downloaded instead of built
