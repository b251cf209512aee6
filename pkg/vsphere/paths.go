package vsphere

import (
	"path"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
)

// The folders that every datacenter has, as they appear in inventory paths.
const (
	HostFolder      = "host"
	DatastoreFolder = "datastore"
	VMFolder        = "vm"
)

// ExpandPath expands a bare or relative name as the installer and Hive do.
func ExpandPath(datacenter, folder, name string) string {
	if name == "" || strings.HasPrefix(name, "/") {
		return name
	}
	return path.Join("/", datacenter, folder, name)
}

// SuggestPathFix returns the fix that turns a bare name in the domain's topology into its path, or nil.
func (d *FailureDomain) SuggestPathFix(n manifest.Node) *finding.Fix {
	name, datacenter := n.GetText(), d.Datacenter.Text
	if name == "" || datacenter == "" || strings.Contains(name, "/") {
		return nil
	}
	var fullPath string
	switch {
	case n.IsSameNode(d.ComputeCluster.Node):
		fullPath = ExpandPath(datacenter, HostFolder, name)
	case n.IsSameNode(d.Datastore.Node):
		fullPath = ExpandPath(datacenter, DatastoreFolder, name)
	case n.IsSameNode(d.Folder.Node), n.IsSameNode(d.GetTopology("template")):
		fullPath = ExpandPath(datacenter, VMFolder, name)
	case n.IsSameNode(d.ResourcePool) && d.ComputeCluster.Text != "":
		fullPath = path.Join(ExpandPath(datacenter, HostFolder, d.ComputeCluster.Text), "Resources")
		if name != "Resources" {
			fullPath += "/" + name
		}
	default:
		return nil
	}
	return finding.NewFix("Write the full path", manifest.SetValue(n, manifest.NewDerivedString(n, fullPath)))
}

// SplitPath splits an inventory path such as /dc/host/cluster at folder, which is a top-level folder of a datacenter.
func SplitPath(text, folder string) (datacenter, rest string, ok bool) {
	if !strings.HasPrefix(text, "/") {
		return "", "", false
	}
	return strings.Cut(text[1:], "/"+folder+"/")
}

// IsSubpath reports whether the inventory path descendant is below ancestor.
func IsSubpath(descendant, ancestor string) bool {
	rest, found := strings.CutPrefix(CleanPath(descendant), CleanPath(ancestor))
	return found && strings.HasPrefix(rest, "/")
}

// CleanPath is path.Clean, except that it returns "" for "".
func CleanPath(text string) string {
	if text == "" {
		return ""
	}
	return path.Clean(text)
}
