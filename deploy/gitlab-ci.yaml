vzone:
  # An image with prbot, git and a shell: `docker build --target ci .` builds one.
  image: registry.example.com/prbot-ci:v0.1.0
  rules:
  - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
  script:
  - prbot review
  artifacts:
    when: always
    reports:
      codequality: gl-code-quality-report.json
