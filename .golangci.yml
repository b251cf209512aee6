version: "2"
run:
  build-tags: [e2e]
  timeout: 30m
linters:
  default: standard
  enable:
  - bodyclose
  - copyloopvar
  - depguard
  - errorlint
  - gochecknoinits
  - gocritic
  - lll
  - misspell
  - nilerr
  - revive
  - unconvert
  - unparam
  - usestdlibvars
  settings:
    depguard:
      rules:
        kustomize:
          files: ["!**/pkg/render/kustomize/*.go", "!$test"]
          deny: [{pkg: sigs.k8s.io/kustomize/api, desc: only pkg/render/kustomize builds kustomizations}]
        helm:
          files: ["!**/pkg/render/helm/*.go", "!$test"]
          deny: [{pkg: helm.sh/helm, desc: only pkg/render/helm renders charts}]
        renderers:
          files: ["!**/pkg/builtin/*.go", "!**/pkg/render/*/*.go", "!$test"]
          deny: [{pkg: github.com/kubectl-vzone/vzone/pkg/render/, desc: use render.Renderer}]
        github:
          files: ["!**/pkg/codehost/github/**", "!$test"]
          deny: [{pkg: github.com/google/go-github, desc: only pkg/codehost/github calls GitHub}]
        gitlab:
          files: ["!**/pkg/codehost/gitlab/**", "!$test"]
          deny: [{pkg: gitlab.com/gitlab-org/api/client-go, desc: only pkg/codehost/gitlab calls GitLab}]
        code-hosts:
          files: ["**/pkg/bot/**", "!**/pkg/bot/command/**", "!$test"]
          deny: [{pkg: github.com/kubectl-vzone/vzone/pkg/codehost/, desc: use the interfaces of pkg/codehost}]
        api-server:
          files: ["!**/pkg/cluster/*.go", "!$test"]
          deny:
          - {pkg: k8s.io/client-go/dynamic, desc: only pkg/cluster calls the API server}
          - {pkg: k8s.io/client-go/kubernetes$, desc: only pkg/cluster calls the API server}
        programs:
          files: ["**/pkg/**", "!**/pkg/cli/**", "!**/pkg/bot/**", "!$test"]
          deny:
          - {pkg: github.com/kubectl-vzone/vzone/pkg/cli, desc: a library package does not import a program}
          - {pkg: github.com/kubectl-vzone/vzone/pkg/bot, desc: a library package does not import a program}
          - {pkg: github.com/kubectl-vzone/vzone/pkg/cmdutil, desc: a library package does not change the process}
          - {pkg: github.com/kubectl-vzone/vzone/pkg/vzone, desc: a stage does not import the entry point}
        plugin:
          files: ["**/pkg/**", "**/cmd/kubectl-vzone/*.go", "!**/pkg/bot/**", "!**/pkg/codehost/**", "!$test"]
          deny:
          - {pkg: github.com/kubectl-vzone/vzone/pkg/bot, desc: the plugin does not link the bot}
          - {pkg: github.com/kubectl-vzone/vzone/pkg/codehost, desc: the plugin does not link go-github}
        report:
          files: ["**/pkg/report/*.go", "!$test"]
          deny:
          - {pkg: github.com/kubectl-vzone/vzone/pkg/check, desc: pkg/report only formats}
          - {pkg: github.com/kubectl-vzone/vzone/pkg/rewrite, desc: pkg/report only formats}
          - {pkg: github.com/kubectl-vzone/vzone/pkg/loader, desc: pkg/report only formats}
          - {pkg: github.com/kubectl-vzone/vzone/pkg/vfs, desc: pkg/report only formats}
        rules:
          files: ["**/pkg/kinds/**", "**/pkg/rule/*.go", "**/pkg/rule/ruleutil/*.go", "**/pkg/rules/*.go",
                  "**/pkg/model/*.go", "**/pkg/vsphere/*.go", "!$test"]
          deny:
          - {pkg: github.com/kubectl-vzone/vzone/pkg/vfs, desc: a rule does no I/O}
          - {pkg: github.com/kubectl-vzone/vzone/pkg/source, desc: a rule does no I/O}
          - {pkg: github.com/kubectl-vzone/vzone/pkg/cluster, desc: a rule does no I/O}
          - {pkg: github.com/kubectl-vzone/vzone/pkg/render, desc: a rule does not depend on the renderer}
          - {pkg: github.com/kubectl-vzone/vzone/pkg/loader, desc: a rule reads only its pass}
        foundation:
          files: ["**/pkg/vfs/*.go", "**/pkg/manifest/*.go", "**/pkg/schema/*.go", "**/pkg/finding/*.go", "!$test"]
          deny:
          - {pkg: github.com/kubectl-vzone/vzone/pkg/model, desc: the foundation knows no kind}
          - {pkg: github.com/kubectl-vzone/vzone/pkg/rule, desc: the foundation knows no rule}
          - {pkg: github.com/kubectl-vzone/vzone/pkg/source, desc: the foundation knows no input}
    lll:
      line-length: 130
      tab-width: 1
    staticcheck:
      # QF1008 would hide which embedded value's String is meant.
      checks: [all, -QF1008]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [goimports]
  settings:
    goimports:
      local-prefixes: [github.com/kubectl-vzone/vzone]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
