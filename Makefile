VERSION ?= v0.0.0-dev
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
DOWNLOAD_URL ?= https://github.com/kubectl-vzone/vzone/releases/download/$(VERSION)
DIST ?= dist

TOOLS := $(CURDIR)/.tools/bin
export PATH := $(PATH):$(TOOLS)

.PHONY: build test test-e2e test-race lint docs bench profile dist krew-install

# Matches the release build. With cgo, kustomize imports Go plugins, so the linker keeps dead code (a quarter of all).
export CGO_ENABLED = 0

build:
	go build -o bin/ ./cmd/...

test:
	go test ./...

# Requires kube-apiserver, etcd, kubectl, helm, kustomize, flux and gitea on PATH.
test-e2e: $(TOOLS)/kubectl-krew
	go test -tags e2e -count=1 -timeout 40m -run E2E ./test

test-race:
	CGO_ENABLED=1 GOFLAGS="$(GOFLAGS) -race" go test -timeout 40m ./...

lint: $(TOOLS)/golangci-lint
	$(TOOLS)/golangci-lint run
	actionlint .github/workflows/*.yaml deploy/workflow*.yaml

# Regenerates the parts of the docs that are program output.
docs:
	go test -count=1 -run Docs ./test -update

# Requires kustomize and GNU time on PATH. `go run ./hack/bench -h` lists the flags for BENCH.
bench: build $(TOOLS)/kubeconform
	PATH="$(CURDIR)/bin:$$PATH" go run ./hack/bench $(BENCH)
	go test -count=1 -v -run Burst ./test -pulls 100
	go test -count=1 -v -run Budget ./pkg/bot/command

# Regenerates the CPU profile for profile-guided optimization.
profile:
	go run -trimpath ./hack/bench -profile cmd/kubectl-vzone/default.pgo

dist:
	go run ./hack/dist -version '$(VERSION)' -url '$(DOWNLOAD_URL)' -out '$(DIST)' $(PLATFORMS)

KREW_ROOT ?= $(HOME)/.krew
HOST_OS = $(shell go env GOHOSTOS)
HOST_ARCH = $(shell go env GOHOSTARCH)

# Removes the old files first, because Krew skips an installed plugin and cannot uninstall one without an index.
krew-install: $(TOOLS)/kubectl-krew
	$(MAKE) dist PLATFORMS=$(HOST_OS)/$(HOST_ARCH)
	rm -rf $(foreach part,receipts/vzone.yaml store/vzone bin/kubectl-vzone bin/kubectl_complete-vzone,'$(KREW_ROOT)/$(part)')
	KREW_NO_UPGRADE_CHECK=1 kubectl krew install --manifest=$(DIST)/vzone.yaml \
		--archive=$(DIST)/kubectl-vzone_$(VERSION)_$(HOST_OS)_$(HOST_ARCH).tar.gz </dev/null
	ln -s kubectl-vzone '$(KREW_ROOT)/bin/kubectl_complete-vzone'

# Krew is not in go.mod, because its requirements would downgrade client-go.
$(TOOLS)/kubectl-krew:
	GOBIN=$(TOOLS) go install sigs.k8s.io/krew/cmd/krew@v0.4.3 sigs.k8s.io/krew/cmd/validate-krew-manifest@v0.4.3
	mv $(TOOLS)/krew $@

$(TOOLS)/kubeconform:
	GOBIN=$(TOOLS) go install github.com/yannh/kubeconform/cmd/kubeconform@v0.8.0

# Built from source, because a binary compiled with an older Go release rejects this module.
$(TOOLS)/golangci-lint:
	GOBIN=$(TOOLS) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.16.0
