package inventory_test

import (
	"errors"
	"math/rand/v2"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vmware/govmomi"
	"github.com/vmware/govmomi/find"

	"github.com/kubectl-vzone/vzone/internal/testenv/vcsim"
	"github.com/kubectl-vzone/vzone/pkg/inventory"
)

func TestFindObjects_MatchesGovmomiFinder(t *testing.T) {
	t.Parallel()
	for seed := range uint64(6) {
		random := rand.New(rand.NewPCG(seed, 2))
		vCenter := vcsim.NewRandomVCenter(random, 0)
		address, err := url.Parse(vcsim.StartServer(t, vCenter).URL + "/sdk")
		require.NoError(t, err)
		address.User = url.UserPassword(vcsim.User, vcsim.Password)
		ctx := t.Context()
		client, err := govmomi.NewClient(ctx, address, true)
		require.NoError(t, err)
		finder := find.NewFinder(client.Client)
		datacenter := vcsim.PickItem(random, vCenter.ListObjects(nil, inventory.Datacenters))
		dc, err := finder.Datacenter(ctx, datacenter.Path)
		require.NoError(t, err)
		finder.SetDatacenter(dc)
		matchCount := 0
		for kind, countExpected := range map[*inventory.Kind]func(string) int{
			inventory.Datacenters: func(name string) int {
				return countMatches(finder.DatacenterList(ctx, name))
			},
			inventory.Clusters: func(name string) int {
				return countMatches(finder.ClusterComputeResourceList(ctx, name))
			},
			inventory.ResourcePools: func(name string) int {
				return countMatches(finder.ResourcePoolList(ctx, name))
			},
			inventory.Datastores: func(name string) int { return countMatches(finder.DatastoreList(ctx, name)) },
			inventory.DatastoreClusters: func(name string) int {
				return countMatches(finder.DatastoreClusterList(ctx, name))
			},
			inventory.Networks: func(name string) int { return countMatches(finder.NetworkList(ctx, name)) },
			inventory.Templates: func(name string) int {
				return countMatches(finder.VirtualMachineList(ctx, name))
			},
			inventory.Folders: func(name string) int { return countMatches(finder.FolderList(ctx, name)) },
		} {
			searchRoot := datacenter
			// Each kind has its own generator, because map order is random.
			random := rand.New(rand.NewPCG(seed, uint64(len(kind.DisplayName))))
			if kind == inventory.Datacenters {
				searchRoot = nil
			}
			for range 25 {
				objectsOfKind := vCenter.ListObjects(searchRoot, kind)
				candidates := vcsim.PickItem(random,
					[][]*inventory.Object{objectsOfKind, objectsOfKind, vCenter.Objects})
				parts := strings.Split(vcsim.PickItem(random, candidates).Path, "/")
				if random.IntN(6) == 0 {
					parts[len(parts)-1] = "*"
				}
				name := strings.Join(parts[random.IntN(len(parts)):], "/")
				expectedCount := countExpected(name)
				if expectedCount < 0 {
					continue
				}
				matchCount += min(expectedCount, 1)
				require.Len(t, vCenter.FindObjects(searchRoot, kind, name), expectedCount, "seed %d: %s %q in %s", seed,
					kind.DisplayName, name, datacenter.Path)
			}
		}
		assert.Greater(t, matchCount, 50)
	}
}

// countMatches returns -1 if the Finder fails, as it does for a VM with the name of a folder in the path.
func countMatches[T any](matches []T, err error) int {
	if _, isNotFound := errors.AsType[*find.NotFoundError](err); err != nil && !isNotFound {
		return -1
	}
	return len(matches)
}
