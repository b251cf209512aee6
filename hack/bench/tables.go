package main

const (
	lintCommand       = "kubectl-vzone lint fleet"
	kubeconformPrefix = "kubeconform -strict -ignore-missing-schemas " +
		"-schema-location ../schemas/{{.ResourceKind}}.json "
)

// benchmark is one table row. It compares the duration of command with that of baselineCommand.
type benchmark struct{ title, command, baselineCommand string }

func newLintBenchmark(title, inputName string) benchmark {
	return benchmark{title, "kubectl-vzone lint " + inputName, kubeconformPrefix + inputName}
}

type benchmarkTable struct {
	heading    string
	benchmarks []benchmark
}

var benchmarkTables = []benchmarkTable{
	{"lint, as a multiple of kubeconform's time", []benchmark{
		newLintBenchmark("A Hive fleet", "fleet"),
		newLintBenchmark("With no parse cache hits", "uncached"),
		newLintBenchmark("In one stream", "stream"),
		newLintBenchmark("In Lists of 2,000 clusters", "list"),
		newLintBenchmark("With an error in every object", "invalid"),
		newLintBenchmark("95% unrelated YAML", "mostly-unrelated"),
	}},
	{"As a multiple of lint's time on the fleet", []benchmark{
		{"`lint`, as many bytes of OpenShift", "kubectl-vzone lint openshift", lintCommand},
		{"`lint`, of Cluster API", "kubectl-vzone lint cluster-api", lintCommand},
		{"`lint`, of Kubermatic", "kubectl-vzone lint kubermatic", lintCommand},
		{"`lint`, of hosted clusters", "kubectl-vzone lint hosted", lintCommand},
		{"`lint -o sarif`, an error in every object", "kubectl-vzone lint invalid -o sarif", lintCommand},
		{"`upconvert --check`", "kubectl-vzone upconvert --check fleet", lintCommand},
		{"`upconvert --diff`", "kubectl-vzone upconvert --diff fleet", lintCommand},
		{"`diff`, one file changed", "kubectl-vzone diff fleet one-changed", lintCommand},
		{"`diff`, every file changed", "kubectl-vzone diff fleet all-changed", lintCommand},
		{"`zones`", "kubectl-vzone zones fleet", lintCommand},
		{"`tags check`", "kubectl-vzone tags check fleet", lintCommand},
		{"`labels pods`", "kubectl-vzone labels pods hosted --check", lintCommand},
		{"`prbot preview`, one file changed", "prbot preview fleet one-changed", lintCommand},
	}},
	{"As a multiple of the named command's time", []benchmark{
		{
			"`lint` of overlays; a loop of `kustomize build` into kubeconform",
			"kubectl-vzone lint overlays",
			"command -v kustomize || exit 127; " +
				"for overlay in overlays/overlays/*; do kustomize build $overlay | " + kubeconformPrefix + "; done",
		},
		{
			"`tags check` with an Inventory; only reading the Inventory",
			"kubectl-vzone tags check vcenter/old vcenter/new --inventory vcenter/inventory.yaml",
			"kubectl-vzone lint vcenter/new --inventory vcenter/inventory.yaml",
		},
		{"`explain`; `version`", "kubectl-vzone explain cd.spec.platform.vsphere", "kubectl-vzone version"},
	}},
}
