package installconfig

import (
	"errors"
	"net"

	"go.podman.io/image/v5/docker/reference"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/rule"
	"github.com/kubectl-vzone/vzone/pkg/target"
)

func checkMirrors(p *rule.Pass, c *Config) {
	digestSources, contentSources := c.Root.Get("imageDigestSources"), c.Root.Get("imageContentSources")
	if !digestSources.IsEmpty() && !contentSources.IsEmpty() && hasField(p, target.ImageDigestSources) {
		p.ReportFinding(contentSources, "imageContentSources is set together with imageDigestSources"+RejectionSuffix+
			"; keep only imageDigestSources")
	}
	for _, entries := range []manifest.Node{digestSources, contentSources} {
		for entry := range entries.IterateItems() {
			checkMirrorEntry(p, entry)
		}
	}
}

func checkMirrorEntry(p *rule.Pass, entry manifest.Node) {
	checkRepository := func(name manifest.Node) {
		if !isRepositoryName(name.GetText()) {
			p.ReportFinding(name, "%q is not a registry or a repository"+RejectionSuffix+
				"; write HOST[:PORT][/PATH] in lower case, without a scheme, tag or digest", name)
		}
	}
	if source := entry.Get("source"); source.IsEmpty() {
		p.ReportFinding(source, "the entry has no source"+RejectionSuffix)
	} else {
		checkRepository(source)
	}
	mirrors := entry.Get("mirrors")
	for mirror := range mirrors.IterateItems() {
		checkRepository(mirror)
	}
	if policy := entry.Get("sourcePolicy"); !policy.IsEmpty() && mirrors.IsEmpty() {
		p.ReportFinding(policy, "sourcePolicy is set without mirrors"+RejectionSuffix)
	}
}

// isRepositoryName reports whether text is a canonical repository name without a tag or digest, or a registry host.
func isRepositoryName(text string) bool {
	named, err := reference.ParseNamed(text)
	if !errors.Is(err, reference.ErrNameNotCanonical) {
		return err == nil && reference.IsNameOnly(named)
	}
	host, _, err := net.SplitHostPort(text)
	if err != nil {
		host = text
	}
	return model.IsDNSName(host) || model.ParseIP(host).IsValid()
}
