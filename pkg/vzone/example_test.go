package vzone_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/source"
	"github.com/kubectl-vzone/vzone/pkg/vfs"
	"github.com/kubectl-vzone/vzone/pkg/vzone"
)

const machinePool = `apiVersion: hive.openshift.io/v1
kind: MachinePool
metadata: {name: prod-worker, namespace: prod}
spec:
  clusterDeploymentRef: {name: prod}
  name: worker
  replicas: 3
  platform:
    vsphere: {cpus: 8, coresPerSocket: 4, memoryMB: 32768, osDisk: {diskSizeGB: 120}}
`

// newInput returns one file in memory. Use vfs.Disk{} for files on disk.
func newInput(text string) source.Input {
	return source.Input{FS: vfs.NewMemoryFS(map[string]string{"pool.yaml": text}), Paths: []string{"."}}
}

func ExampleLinter_LoadWorkspace() {
	ctx := context.Background()
	linter, err := vzone.NewLinter(vzone.Options{})
	if err != nil {
		log.Fatal(err)
	}
	workspace, err := linter.LoadWorkspace(ctx, newInput(strings.Replace(machinePool, "replicas", "replcias", 1)))
	if err != nil {
		log.Fatal(err)
	}
	result, err := linter.LintWorkspace(ctx, workspace)
	if err != nil {
		log.Fatal(err)
	}
	for _, f := range result.Findings {
		fmt.Printf("%s:%d: %s %s\n", f.Location.File, f.Location.Line, f.Severity, f.Rule)
	}
	// Output:
	// pool.yaml:5: info reference-not-checked
	// pool.yaml:7: error unknown-field
}

func ExampleLinter_LoadComparison() {
	ctx := context.Background()
	linter, err := vzone.NewLinter(vzone.Options{})
	if err != nil {
		log.Fatal(err)
	}
	scaledPool := strings.Replace(machinePool, "replicas: 3", "replicas: 5", 1)
	comparison, err := linter.LoadComparison(ctx, newInput(machinePool), newInput(scaledPool))
	if err != nil {
		log.Fatal(err)
	}
	result, err := linter.DiffWorkspaces(ctx, comparison)
	if err != nil {
		log.Fatal(err)
	}
	for _, change := range result.Changes {
		fmt.Println(change.Subject, change.Path, change.Before.Text, "→", change.After.Text)
	}
	for _, impact := range result.Impacts {
		fmt.Println(impact.Effect)
	}
	// Output:
	// MachinePool prod/prod-worker spec.replicas 3 → 5
	// resize
}
