package diff_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/kubectl-vzone/vzone/internal/testenv"
)

// generatedCluster is a ClusterDeployment with the way in which a root delivers it.
type generatedCluster struct {
	name, directory           string
	rootIndex                 int
	isListed, hasOwnBase      bool
	hasPlaceholder, isDeleted bool
}

// generatedRoot is a top-level kustomization. unreadablePart is a field that cannot be built offline, or "".
type generatedRoot struct{ directory, namePrefix, unreadablePart string }

type generatedRepository struct {
	roots    []generatedRoot
	clusters []generatedCluster
}

func generateRepository(random *rand.Rand, unreadableParts []string) generatedRepository {
	var r generatedRepository
	for i := range 1 + random.IntN(3) {
		root := generatedRoot{directory: fmt.Sprint("hubs/h", i), namePrefix: []string{"", "", "p-"}[random.IntN(3)]}
		if random.IntN(3) == 0 {
			root.unreadablePart = unreadableParts[random.IntN(len(unreadableParts))]
		}
		r.roots = append(r.roots, root)
	}
	for i := range 1 + random.IntN(4) {
		r.clusters = append(r.clusters, generatedCluster{
			name: fmt.Sprint("c", i), directory: []string{"sites", "../../shared"}[random.IntN(2)],
			rootIndex: random.IntN(len(r.roots)), isListed: true, hasOwnBase: random.IntN(2) == 0,
			hasPlaceholder: random.IntN(5) == 0,
		})
	}
	return r
}

// applyRandomChange returns a copy of r with one change, which may or may not alter the builds.
func (r generatedRepository) applyRandomChange(random *rand.Rand) generatedRepository {
	r.roots, r.clusters = slices.Clone(r.roots), slices.Clone(r.clusters)
	cluster := &r.clusters[random.IntN(len(r.clusters))]
	root := &r.roots[cluster.rootIndex]
	switch random.IntN(8) {
	case 0:
		cluster.isListed = false
	case 1:
		cluster.isListed, cluster.isDeleted = false, true
	case 2:
		cluster.name += "x"
	case 3:
		cluster.rootIndex = random.IntN(len(r.roots))
	case 4:
		root.namePrefix += "q-"
	case 5:
		cluster.directory = "moved"
	case 6:
		cluster.hasOwnBase = !cluster.hasOwnBase
	case 7:
		root.directory += "-renamed"
	}
	return r
}

// buildFiles returns the files of r. Without includeUnreadable, kustomize can build them offline.
func (r generatedRepository) buildFiles(lab string, includeUnreadable bool) testenv.Files {
	files := testenv.Files{}
	for i, root := range r.roots {
		resources := []string{"cm.yaml"}
		files[root.directory+"/cm.yaml"] = configMap
		for _, cluster := range r.clusters {
			if cluster.rootIndex != i || cluster.isDeleted {
				continue
			}
			directory := path.Join(cluster.directory, cluster.name)
			text := strings.ReplaceAll(lab, "lab", cluster.name)
			if cluster.hasPlaceholder {
				text = strings.Replace(text, "example.com", "${DOMAIN}", 1)
			}
			files[path.Join(root.directory, directory, "cluster.yaml")] = text
			resource := directory + "/cluster.yaml"
			if cluster.hasOwnBase {
				files[path.Join(root.directory, directory, "kustomization.yaml")] = formatResources("cluster.yaml")
				resource = directory
			}
			if cluster.isListed {
				resources = append(resources, resource)
			}
		}
		kustomization := formatResources(resources...) + "namePrefix: '" + root.namePrefix + "'\n"
		if includeUnreadable {
			kustomization += root.unreadablePart
		}
		files[root.directory+"/kustomization.yaml"] = kustomization
	}
	return files
}

// runKustomize returns the objects that kustomize builds for the root at index, keyed by kind and name.
func (r generatedRepository) runKustomize(t *testing.T, lab string, index int) map[string]string {
	fsys := filesys.MakeFsInMemory()
	for name, text := range r.buildFiles(lab, false) {
		require.NoError(t, fsys.WriteFile("/"+name, []byte(text)))
	}
	options := krusty.MakeDefaultOptions()
	options.LoadRestrictions = types.LoadRestrictionsNone
	resources, err := krusty.MakeKustomizer(options).Run(fsys, "/"+r.roots[index].directory)
	require.NoError(t, err)
	objects := map[string]string{}
	for _, resource := range resources.Resources() {
		objects[resource.GetKind()+" "+resource.GetName()] = resource.MustYaml()
	}
	return objects
}

func TestDiff_AgreesWithKustomizeOnRemovals(t *testing.T) {
	t.Parallel()
	lab, remote := testenv.ReadInstalledCluster(t), testenv.StartRemoteBase(t)
	unreadableParts := []string{
		"bases: [" + remote + "]\n", "components: [" + remote + "]\n",
		"secretGenerator: [{name: creds, envs: [ignored.env]}]\n", "helmCharts: [{name: operator}]\n",
	}
	lossCount, equalCount := 0, 0
	for seed := range uint64(150) {
		random := rand.New(rand.NewPCG(seed, 0))
		before := generateRepository(random, unreadableParts)
		after := before.applyRandomChange(random)
		losesCluster, isEqual := false, true
		for i, root := range before.roots {
			oldObjects, newObjects := before.runKustomize(t, lab, i), after.runKustomize(t, lab, i)
			isEqual = isEqual && maps.Equal(oldObjects, newObjects) && root.unreadablePart == ""
			for id := range oldObjects {
				losesCluster = losesCluster || strings.HasPrefix(id, "ClusterDeployment") && newObjects[id] == ""
			}
		}
		env := testenv.New(t, nil)
		for directory, repository := range map[string]generatedRepository{"old/": before, "new/": after} {
			for name, text := range repository.buildFiles(lab, true) {
				env.WriteFiles(testenv.Files{directory + name: text})
			}
		}
		outcome := env.RunPlugin("diff", "old", "new", "--fail-on", "error")
		switch {
		case losesCluster:
			lossCount++
			require.Contains(t, outcome.Stdout, "[cluster-destroyed]", "seed %d: %v to %v", seed, before, after)
			require.Equal(t, 1, outcome.Status)
		case isEqual:
			equalCount++
			require.Zero(t, outcome.Status, "seed %d: %v to %v\n%s", seed, before, after, outcome.Stdout)
		}
	}
	require.Greater(t, lossCount, 30)
	require.Greater(t, equalCount, 20)
}
