package zones_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubectl-vzone/vzone/internal/testenv"
	"github.com/kubectl-vzone/vzone/pkg/kinds/openshift"
)

func TestClusterNames_AreUnique(t *testing.T) {
	t.Parallel()
	for _, kustomization := range []string{"kustomization.yaml", "notes.txt"} {
		files := testenv.Files{}
		for _, directory := range []string{"prod/", "stage/"} {
			files[directory+"in.yaml"] = openshift.Sample
			files[directory+kustomization] = "resources: [in.yaml]\n"
		}
		env := testenv.New(t, nil)
		env.WriteChange(files, testenv.Files{"stage/in.yaml": testenv.ReplaceText(t, openshift.Sample, "replicas: 2", "replicas: 5")})
		tree := env.RequireStatus(0, "zones", "old").Stdout
		assert.Regexp(t, `(?s)Cluster \S+ \(prod\) has.*Cluster \S+ \(stage\) has`, tree)
		assert.Regexp(t, `resize: +MachineSet \S+ in \S+ \(stage\):`, env.RunPlugin("diff", "old", "new").Stdout)
	}
}
