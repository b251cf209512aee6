// Package installconfig reads and checks the OpenShift installer's install-config.yaml.
package installconfig

import (
	_ "embed"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/rule"
	"github.com/kubectl-vzone/vzone/pkg/schema"
	"github.com/kubectl-vzone/vzone/pkg/vsphere"
)

var (
	//go:embed vsphere.yaml
	vsphereSchemaYAML string
	//go:embed schema.yaml
	schemaYAML string
	// Sample is a valid install-config that rule examples modify.
	//go:embed sample.yaml
	Sample string

	// VSphereLibrary contains the schemas that Hive shares with the installer.
	VSphereLibrary = schema.NewLibrary(vsphereSchemaYAML)
	// Library contains the remaining install-config schemas.
	Library = schema.NewLibrary(schemaYAML, VSphereLibrary)
)

// Family is the install-config and its rules.
var Family = rule.Family{
	Title: "install-config",
	Kinds: []*model.Kind{{
		Definition: Library.DefineKind("", "InstallConfig", "v1").SetShortNames("install-config", "ic"),
		Decoder:    schema.GoYAML, IsInstance: isInstallConfig, CanContainInstance: canContainInstallConfig,
		NewResource: newConfig,
	}},
	Rules: slices.Concat(clusterRules, poolRules, networkRules),
}

// isInstallConfig reports whether root is an install-config for vSphere. It requires apiVersion unless the file name
// or an enclosing resource identifies the document, which excludes Helm values and similar files.
func isInstallConfig(root manifest.Node) bool {
	root = root.IgnoreKeyCase()
	file := root.GetDocument().File
	kind := root.Get("kind").GetText()
	isEmbedded := file.GetHostNode().IsPresent()
	hasStandardName := path.Base(file.Name) == manifest.InstallConfigKey && root.IsRoot() && !isEmbedded
	if root.Get("platform", "vsphere").GetKind() == manifest.Absent {
		isCandidate := hasStandardName || isEmbedded || root.Get("baseDomain").IsPresent()
		return isCandidate && kind == "" && root.Get("apiVersion").IsPresent() && hasMisplacedPlatform(root)
	}
	return hasStandardName || isEmbedded ||
		root.Get("apiVersion").IsPresent() && (kind == "" || kind == "InstallConfig")
}

// hasMisplacedPlatform reports whether a vsphere block is misspelled or incorrectly indented anywhere below n.
func hasMisplacedPlatform(n manifest.Node) bool {
	if n.Get("vcenters").IsPresent() || n.Get("vCenter").IsPresent() ||
		n.IsRoot() && n.Get("vsphere").GetKind() == manifest.Map {
		return true
	}
	return slices.ContainsFunc(slices.Collect(n.IterateChildren()), hasMisplacedPlatform)
}

var getSecretKeyPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)(^|[{,])\s*["']?install-config\.yaml["']?\s*:`)
})

// canContainInstallConfig reports whether text may contain an install-config. It also matches the key of a Secret
// entry, because a base64 value cannot be searched for keywords.
func canContainInstallConfig(text string) bool {
	if strings.Contains(text, manifest.InstallConfigKey) && getSecretKeyPattern().MatchString(text) {
		return true
	}
	hasAPIVersion, hasBaseDomain := strings.Contains(text, "apiVersion"), strings.Contains(text, "baseDomain")
	return (hasAPIVersion && hasBaseDomain || (hasAPIVersion || hasBaseDomain) && strings.Contains(text, "platform")) &&
		slices.ContainsFunc([]string{"vsphere", "Sphere", "vcenters", "vCenter"}, func(keyword string) bool {
			return strings.Contains(text, keyword)
		})
}

// Config is an install-config for vSphere.
type Config struct {
	*model.Object
	platform vsphere.LazyPlatform
}

func newConfig(object *model.Object) model.Resource {
	if object.Wrapper != nil {
		schema.TolerateUnknownFields(object.Violations, "Hive silently drops it", nil)
	}
	return &Config{Object: object}
}

// GetPlatform returns the vCenters and failure domains, as the installer converts them.
func (c *Config) GetPlatform() *vsphere.Platform {
	return c.platform.GetPlatform(func() *vsphere.Platform {
		return vsphere.ReadPlatform(c.Root.Get("platform", "vsphere"), vsphere.Installer).ConvertDeprecatedFields()
	})
}

// FindConfig returns the install-config for vSphere that secret contains, or nil.
func FindConfig(secret *model.Secret) *Config {
	for _, content := range secret.GetExtras().Contents {
		if config, ok := content.(*Config); ok {
			return config
		}
	}
	return nil
}

// IsManagedByHive reports whether Hive rewrites the file before it passes it to the installer.
func (c *Config) IsManagedByHive() bool { return c.Wrapper != nil }

// Usage is how a resource uses an install-config.
type Usage uint8

// The Usage values, in ascending order of validation strictness.
const (
	// UsageNone means that no resource references the install-config.
	UsageNone Usage = iota
	// UsageInstalled means that the referencing cluster is already installed.
	UsageInstalled
	// UsagePatched is UsageTemplate for a ClusterPool whose customizations may patch the install-config.
	UsagePatched
	// UsageTemplate means that a ClusterPool sets the cluster name and base domain.
	UsageTemplate
	// UsagePending means that the referencing cluster is not installed yet.
	UsagePending
)

// Consumer is a resource that references an install-config Secret.
type Consumer interface {
	model.Resource
	GetInstallConfig() (secretName manifest.Node, usage Usage)
}

// consumerIndex has the resources that reference each Secret as their install-config.
var consumerIndex = model.Index[map[model.Resource][]Consumer]{BuildValue: indexConsumers}

func indexConsumers(scope *model.Scope) map[model.Resource][]Consumer {
	consumersBySecret := map[model.Resource][]Consumer{}
	for _, consumer := range model.ListResources[Consumer](scope) {
		name, _ := consumer.GetInstallConfig()
		if secret, found := model.Secrets.FindResource(scope, consumer, name.GetText()); found {
			consumersBySecret[secret] = append(consumersBySecret[secret], consumer)
		}
	}
	return consumersBySecret
}

// GetUsage returns the strictest Usage among the resources in scope that reference c.
func (c *Config) GetUsage(scope *model.Scope) (strictest Usage) {
	for _, consumer := range consumerIndex.GetValue(scope)[c.Wrapper] {
		_, usage := consumer.GetInstallConfig()
		strictest = max(strictest, usage)
	}
	return strictest
}

func (c *Config) isTemplate(scope *model.Scope) bool {
	usage := c.GetUsage(scope)
	return usage == UsageTemplate || usage == UsagePatched
}

// GetDowngradeReason returns the reason why errors in c do not block an installation, or "".
func (c *Config) GetDowngradeReason(scope *model.Scope) string {
	switch c.GetUsage(scope) {
	case UsageInstalled:
		return "the cluster is installed, so this affects only a new installation"
	case UsagePatched:
		return "unless one of the pool's customizations patches it"
	default:
		return ""
	}
}

const defaultReplicas = 3

// GetControlPlaneReplicas returns the number of control plane machines.
func (c *Config) GetControlPlaneReplicas() int64 {
	return c.Root.Get("controlPlane", "replicas").GetIntOrDefault(defaultReplicas)
}

func (c *Config) getComputeReplicas() int64 {
	return c.Root.Get("compute").GetItem(0).Get("replicas").GetIntOrDefault(defaultReplicas)
}

func (c *Config) listPools() []manifest.Node {
	return slices.AppendSeq([]manifest.Node{c.Root.Get("controlPlane")}, c.Root.Get("compute").IterateItems())
}

// GetZones returns the list of failure domains that pool is restricted to. The node may be absent.
func (c *Config) GetZones(pool manifest.Node) manifest.Node {
	return pool.Get("platform", "vsphere",
		"zones").ApplyFallback(c.GetPlatform().Node.Get("defaultMachinePlatform", "zones"))
}

// RejectionSuffix is appended to the message of an error that the installer rejects.
const RejectionSuffix = ", so the installer rejects the file"

// GetClusterName returns the cluster name and base domain. Both are absent for a ClusterPool template.
func (c *Config) GetClusterName(scope *model.Scope) (name, baseDomain manifest.Node) {
	if c.isTemplate(scope) {
		return name, baseDomain
	}
	return c.GetNameNode(), c.Root.Get("baseDomain")
}

// IsVSphere reports whether the platform of c is vSphere.
func (c *Config) IsVSphere() bool {
	return c.Root.Get("platform", "vsphere").GetKind() != manifest.Absent
}
