package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/kubectl-vzone/vzone/pkg/vsphere"
	"github.com/kubectl-vzone/vzone/pkg/zones"
)

// ZoneFormats has the output formats of zone layouts by name.
var ZoneFormats = map[string]func(io.Writer, []*zones.Cluster, Options) error{
	"tree":  writeZoneTree,
	"text":  writeZoneTree,
	"table": writeZoneTable,
	"json":  writeZoneJSON,
	"yaml":  writeZoneManifests,
	"mermaid": func(out io.Writer, clusters []*zones.Cluster, _ Options) error {
		_, err := io.WriteString(out, FormatMermaid(clusters))
		return err
	},
}

// treeNode is a line of the zone tree, with the lines nested under it.
type treeNode struct {
	text     string
	details  []string
	children []*treeNode
}

// ensureChild returns the last child of n if it has text, and otherwise appends a new child.
func (n *treeNode) ensureChild(text string) *treeNode {
	if len(n.children) == 0 || n.children[len(n.children)-1].text != text {
		n.children = append(n.children, &treeNode{text: text})
	}
	return n.children[len(n.children)-1]
}

func (t terminal) writeSubtree(indent string, n *treeNode) {
	for _, detail := range n.details {
		if len(n.children) > 0 {
			t.writeLine(indent, "│ ", t.applyColor(faint, EscapeTerminalText(detail)))
		} else {
			t.writeLine(indent, t.applyColor(faint, EscapeTerminalText(detail)))
		}
	}
	for i, child := range n.children {
		connector, childIndent := "├─ ", "│  "
		if i == len(n.children)-1 {
			connector, childIndent = "└─ ", "   "
		}
		t.writeLine(indent, connector, EscapeTerminalText(child.text))
		t.writeSubtree(indent+childIndent, child)
	}
}

func buildZoneTree(c *zones.Cluster, includeDetails bool) *treeNode {
	root := &treeNode{text: c.Title}
	if c.Release != nil && includeDetails {
		root.details = []string{c.Release.Description}
	}
	for _, zone := range c.Zones {
		parent := root.ensureChild("vCenter " + cmp.Or(zone.Server, "not named"))
		if zone.Region != "" {
			parent = parent.ensureChild("region " + zone.Region)
		}
		zoneNode := &treeNode{text: formatZoneTitle(zone)}
		parent.children = append(parent.children, zoneNode)
		for _, set := range zone.Sets {
			text := set.Name + ": " + formatReplicas(set) + formatMachineSize(set)
			zoneNode.children = append(zoneNode.children, &treeNode{text: text})
		}
		if includeDetails {
			zoneNode.details = listZoneDetails(c, zone)
		}
	}
	return root
}

func formatZoneTitle(zone *zones.Zone) string {
	switch zone.Name {
	case "":
		return "no failure domain"
	case zone.Zone:
		return "zone " + zone.Zone
	}
	return "zone " + zone.Zone + " (" + zone.Name + ")"
}

func formatReplicas(set vsphere.MachineSet) string {
	if set.MaxReplicas != nil {
		return fmt.Sprintf("%d-%d", set.Replicas, *set.MaxReplicas)
	}
	return strconv.FormatInt(set.Replicas, 10)
}

func listZoneDetails(c *zones.Cluster, zone *zones.Zone) []string {
	parts := slices.Concat([]string{zone.ComputeCluster, zone.HostGroup, zone.Datastore}, zone.Networks)
	details := []string{strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ", ")}
	if len(zone.Sets) == 0 {
		return details
	}
	outageText := "if lost, leaves " + describeTotal(zone.RemainingTotal)
	if c.IsQuorumLost(zone) {
		outageText += "; the control plane loses quorum"
	}
	return append(details, "contains "+describeTotal(zone.Total), outageText)
}

func writeZoneTree(out io.Writer, clusters []*zones.Cluster, options Options) error {
	t := newTerminal(out, options)
	for i, c := range clusters {
		if i > 0 {
			t.writeLine()
		}
		t.writeLine(t.applyColor(bold, EscapeTerminalText(c.Title)), " has ", describeTotal(c.Total))
		t.writeSubtree("", buildZoneTree(c, true))
	}
	return t.Flush()
}

func writeZoneTable(out io.Writer, clusters []*zones.Cluster, _ Options) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	hasReleases := slices.ContainsFunc(clusters, func(c *zones.Cluster) bool { return c.Release != nil })
	endRow := func(release string) {
		if hasReleases {
			_, _ = fmt.Fprint(table, "\t", release)
		}
		_, _ = fmt.Fprintln(table)
	}
	_, _ = fmt.Fprint(table,
		"CLUSTER\tVCENTER\tREGION\tZONE\tPOOL\tMACHINESET\tREPLICAS\tCPUS\tMEMORY (MiB)\tDISK (GiB)")
	endRow("RELEASE")
	for _, c := range clusters {
		for _, zone := range c.Zones {
			for _, set := range zone.Sets {
				cells := []string{c.DisplayName, zone.Server, zone.Region, zone.Name, set.Pool, set.Name, formatReplicas(set)}
				for _, cell := range cells {
					_, _ = fmt.Fprint(table, cmp.Or(EscapeTerminalText(cell), "-"), "\t")
				}
				_, _ = fmt.Fprintf(table, "%s\t%s\t%s",
					formatSizeCell(set.Replicas, set.CPUs, false),
					formatSizeCell(set.Replicas, set.MemoryMiB, false),
					formatSizeCell(set.Replicas, set.DiskGiB, set.HasDefaultOSDisk))
				endRow(cmp.Or(c.Release, &zones.Release{Version: "-"}).Version)
			}
		}
	}
	return table.Flush()
}

func writeZoneJSON(out io.Writer, clusters []*zones.Cluster, _ Options) error {
	type clusterMachineSet struct {
		Cluster string `json:"cluster"`
		vsphere.MachineSet
	}
	document := struct {
		Clusters     []*zones.Cluster    `json:"clusters"`
		MachineSets  []clusterMachineSet `json:"machineSets"`
		ControlPlane []clusterMachineSet `json:"controlPlane"`
	}{clusters, []clusterMachineSet{}, []clusterMachineSet{}}
	for _, c := range clusters {
		for _, set := range c.Sets {
			entry := clusterMachineSet{c.DisplayName, set}
			if set.IsControlPlane {
				document.ControlPlane = append(document.ControlPlane, entry)
			} else {
				document.MachineSets = append(document.MachineSets, entry)
			}
		}
	}
	return WriteJSON(out, document)
}

func writeZoneManifests(out io.Writer, clusters []*zones.Cluster, _ Options) error {
	t := newTerminal(out, Options{})
	for _, c := range clusters {
		for _, set := range c.Sets {
			if set.BuildManifest != nil {
				t.writeLine("---\n# For ", EscapeTerminalText(c.Title))
				t.writeLine(strings.TrimSuffix(set.BuildManifest().ClearSources().FormatYAML(), "\n"))
			}
		}
	}
	return t.Flush()
}

// FormatMermaid returns clusters as a Mermaid flowchart.
func FormatMermaid(clusters []*zones.Cluster) string {
	var chart strings.Builder
	chart.WriteString("flowchart LR\n")
	nodeCount := 0
	var writeNode func(n *treeNode, edgePrefix string)
	writeNode = func(n *treeNode, edgePrefix string) {
		nodeCount++
		id := "n" + strconv.Itoa(nodeCount)
		chart.WriteString("  " + edgePrefix + id + `["` + escapeMermaidText(n.text) + "\"]\n")
		for _, child := range n.children {
			writeNode(child, id+" --> ")
		}
	}
	for _, c := range clusters {
		writeNode(buildZoneTree(c, false), "")
	}
	return chart.String()
}

// escapeMermaidText replaces each character that could be syntax, markup or a link with its entity code.
func escapeMermaidText(text string) string {
	var out strings.Builder
	for _, r := range EscapeTerminalText(text) {
		isAlphanumeric := 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
		if isAlphanumeric || strings.ContainsRune(" -./,×", r) {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, "#%d;", r)
		}
	}
	return out.String()
}
