package main

import (
	_ "embed"
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"github.com/kubectl-vzone/vzone/pkg/kinds/capv"
	"github.com/kubectl-vzone/vzone/pkg/kinds/hive"
	"github.com/kubectl-vzone/vzone/pkg/kinds/hosted"
	"github.com/kubectl-vzone/vzone/pkg/kinds/kubermatic"
	"github.com/kubectl-vzone/vzone/pkg/kinds/openshift"
)

// generator returns a benchmark input whose size is proportional to clusterCount.
type generator func(clusterCount int) fileSet

// generators is keyed by the directory name that benchmark commands use.
var generators = map[string]generator{
	"fleet":            generateFleet,
	"one-changed":      generateFleetWithOneChange,
	"all-changed":      generateChangedFleet,
	"invalid":          generateInvalidFleet,
	"uncached":         generateUncachedFleet,
	"stream":           generateStream,
	"list":             generateLists,
	"mostly-unrelated": generateUnrelatedFiles,
	"openshift":        newSampleGenerator(openshift.Sample, "Infrastructure", "Ingress"),
	"cluster-api":      newSampleGenerator(capv.Sample),
	"kubermatic":       newSampleGenerator(kubermatic.Sample),
	"hosted":           newSampleGenerator(hosted.Sample, "Infrastructure"),
	"overlays":         generateOverlays,
	"vcenter":          generateInventory,
}

var (
	metadataPattern  = regexp.MustCompile(`(?m)^ *metadata:\n`)
	namespacePattern = regexp.MustCompile(`namespace: (\w+)`)
)

//go:embed cluster.tmpl
var clusterTemplateText string

// clusterValues is the data of cluster.tmpl.
type clusterValues struct {
	Name, Server, Datacenter, Subnet, Certificate string
	// Networks has one VLAN for each failure domain. If it is empty, the deprecated single-vCenter fields are used.
	Networks []int
	Pools    []string
}

func indentText(width int, text string) string {
	prefix := strings.Repeat(" ", width)
	return prefix + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n"+prefix)
}

// generateFleet returns a Hive repository with eight objects for each cluster. A third of the clusters use the
// deprecated single-vCenter fields.
func generateFleet(clusterCount int) fileSet {
	templates := template.New("")
	renderTemplate := func(name string, values clusterValues) string {
		var text strings.Builder
		exitOnError(templates.ExecuteTemplate(&text, name, values))
		return text.String()
	}
	includeTemplate := func(indentWidth int, name string, values clusterValues) string {
		return indentText(indentWidth, renderTemplate(name, values))
	}
	template.Must(templates.Funcs(template.FuncMap{"includeTemplate": includeTemplate}).Parse(clusterTemplateText))
	randomSource := rand.NewChaCha8([32]byte{byte(*randomSeed)})
	random := rand.New(randomSource)
	domainCounts := []int{3, 4, 0, 0, 1, 2}
	certificate := make([]byte, 900)
	files := fileSet{}
	for i := range clusterCount {
		_, _ = randomSource.Read(certificate) // ChaCha8.Read never fails
		values := clusterValues{
			Name:        fmt.Sprintf("c%05d", i),
			Server:      fmt.Sprintf("vc%d.example.com", random.IntN(8)),
			Datacenter:  fmt.Sprint("dc", random.IntN(4)),
			Subnet:      fmt.Sprintf("10.%d.%d", i/256%128, i%256),
			Certificate: base64.StdEncoding.EncodeToString(certificate),
			Networks:    random.Perm(9)[:domainCounts[i%len(domainCounts)]],
			Pools:       []string{"worker", "infra", "storage"},
		}
		for _, name := range []string{"namespace.yaml", "deployment.yaml", "pools.yaml", "secrets.yaml"} {
			files[values.Name+"/"+name] = renderTemplate(name, values)
		}
	}
	return files
}

func generateFleetWithOneChange(clusterCount int) fileSet {
	files := generateFleet(clusterCount)
	files["c00000/pools.yaml"] = strings.Replace(files["c00000/pools.yaml"], "replicas: 12", "replicas: 24", 1)
	return files
}

// generateChangedFleet returns a fleet in which every file differs from that of generateFleet.
func generateChangedFleet(clusterCount int) fileSet {
	return generateFleet(clusterCount).replaceText(
		"metadata:\n  name:", "metadata:\n  annotations: {example.com/changed: now}\n  name:",
		"replicas: 12", "replicas: 24",
	)
}

// generateInvalidFleet returns a fleet with an unknown field in every Hive object and Secret.
func generateInvalidFleet(clusterCount int) fileSet {
	return generateFleet(clusterCount).replaceText(
		"\nspec:\n", "\nspec:\n  colour: red\n",
		"kind: Secret\n", "kind: Secret\ntyp: Opaque\n",
	)
}

// generateUncachedFleet returns a fleet in which a unique comment makes every document miss the parse cache.
func generateUncachedFleet(clusterCount int) fileSet {
	files := generateFleet(clusterCount)
	commentCount := 0
	for name, text := range files {
		files[name] = metadataPattern.ReplaceAllStringFunc(text, func(line string) string {
			commentCount++
			return fmt.Sprintf("%s # number %d\n", strings.TrimSuffix(line, "\n"), commentCount)
		})
	}
	return files
}

func generateStream(clusterCount int) fileSet {
	return fileSet{"all.yaml": generateFleet(clusterCount).joinDocuments()}
}

// generateLists returns a fleet as List objects.
func generateLists(clusterCount int) fileSet {
	const maxClustersPerList = 2000 // a much longer List exceeds the document size limit
	filesByListName := map[string]fileSet{}
	for name, text := range generateFleet(clusterCount) {
		var clusterIndex int
		_, err := fmt.Sscanf(name, "c%d/", &clusterIndex)
		exitOnError(err)
		listName := fmt.Sprintf("list%d.yaml", clusterIndex/maxClustersPerList)
		if filesByListName[listName] == nil {
			filesByListName[listName] = fileSet{}
		}
		filesByListName[listName][name] = text
	}
	lists := fileSet{}
	for listName, files := range filesByListName {
		stream := files.replaceText("# Owned by the platform team.\n", "").joinDocuments()
		items := strings.ReplaceAll(indentText(2, stream), "\n  ---\n  ", "\n- ")
		lists[listName] = "apiVersion: v1\nkind: List\nitems:\n-" + items[1:] + "\n"
	}
	return lists
}

// generateUnrelatedFiles returns as many files as generateFleet, of which 95% are unrelated to vSphere.
func generateUnrelatedFiles(clusterCount int) fileSet {
	const filesPerCluster = 4
	formats := []string{
		"apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: app-%d\ndata:\n%s",
		"# Values for chart %d.\nsettings:\n%s",
		"apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: app-%d\n" +
			"spec:\n  selector:\n    matchLabels: {app: a}\n" +
			"  template:\n    metadata:\n      labels: {app: a}\n" +
			"    spec:\n      containers:\n      - {name: a, image: a}\nstatus:\n%s",
	}
	var padding strings.Builder
	for i := range 40 {
		fmt.Fprintf(&padding, "  setting%d: the value of this setting\n", i)
	}
	fleetClusterCount := max(1, clusterCount/20)
	files := generateFleet(fleetClusterCount)
	for i := range fleetClusterCount * filesPerCluster * 19 {
		files[fmt.Sprintf("apps/%d/%d.yaml", i/10, i)] = fmt.Sprintf(formats[i%len(formats)], i, padding.String())
	}
	return files
}

// newSampleGenerator returns a generator that repeats sample up to the byte size of a fleet. Objects of
// singletonKinds are not repeated.
func newSampleGenerator(sample string, singletonKinds ...string) generator {
	const bytesPerCluster = 5500
	var singletonDocuments, repeatedDocuments []string
	for document := range strings.SplitSeq(sample, "---\n") {
		hasKind := func(kind string) bool { return strings.Contains(document, "\nkind: "+kind+"\n") }
		if slices.ContainsFunc(singletonKinds, hasKind) {
			singletonDocuments = append(singletonDocuments, document)
		} else {
			repeatedDocuments = append(repeatedDocuments, document)
		}
	}
	repeatedText := strings.Join(repeatedDocuments, "---\n")
	return func(clusterCount int) fileSet {
		files := fileSet{"cluster.yaml": strings.Join(singletonDocuments, "---\n")}
		for i := range max(1, clusterCount*bytesPerCluster/len(repeatedText)) {
			replacement := fmt.Sprintf("namespace: ${1}%d", i)
			files[fmt.Sprintf("c%05d/all.yaml", i)] = namespacePattern.ReplaceAllString(repeatedText, replacement)
		}
		return files
	}
}

// generateOverlays returns one kustomize base and clusterCount/4 overlays.
func generateOverlays(clusterCount int) fileSet {
	files := fileSet{"base/kustomization.yaml": "resources: [all.yaml]\n", "base/all.yaml": hive.Sample}
	for i := range max(1, clusterCount/4) {
		files[fmt.Sprintf("overlays/c%05d/kustomization.yaml", i)] = fmt.Sprintf(`resources: [../../base]
namespace: c%d
patches:
- target: {kind: MachinePool}
  patch: |
    - {op: replace, path: /spec/replicas, value: %d}
`, i, 2+i%7)
	}
	return files
}

// generateInventory returns an Inventory with clusterCount/2 tags of ten VMs each, and a change that removes a cluster.
func generateInventory(clusterCount int) fileSet {
	var objects, categories, tags strings.Builder
	for i := range max(1, clusterCount/2) {
		fmt.Fprintf(&categories, "  - {name: openshift-c%d, cardinality: SINGLE}\n", i)
		fmt.Fprintf(&tags, "  - name: c%d\n    category: openshift-c%[1]d\n    attached:\n", i)
		for vmIndex := range 10 {
			fmt.Fprintf(&objects, "  - {path: /dc1/vm/c%d/c%[1]d-worker-%d, type: VirtualMachine}\n", i, vmIndex)
			fmt.Fprintf(&tags, "    - /dc1/vm/c%d/c%[1]d-worker-%d\n", i, vmIndex)
		}
	}
	deployment, _, _ := strings.Cut(hive.Sample, "  provisioning:\n")
	return fileSet{
		"inventory.yaml": "apiVersion: vzone/v1\nkind: Inventory\nvcenters:\n- server: vc1.example.com\n" +
			"  objects:\n  - {path: /dc1, type: Datacenter}\n" + objects.String() +
			"  categories:\n" + categories.String() +
			"  tags:\n" + tags.String(),
		"old/cluster.yaml": deployment + "  installed: true\n" +
			"  clusterMetadata: {infraID: c0, clusterID: c0ffee, adminKubeconfigSecretRef: {name: admin}}\n",
		"new/cluster.yaml": "",
	}
}
