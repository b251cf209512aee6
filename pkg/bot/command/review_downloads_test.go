package command_test

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubectl-vzone/vzone/internal/testenv"
	"github.com/kubectl-vzone/vzone/pkg/codehost/github/githubtest"
	"github.com/kubectl-vzone/vzone/pkg/vfs"
)

const (
	maxColdRequests = 25
	maxWarmRequests = 15
)

func TestReview_ReadsExactContentOfEveryFile(t *testing.T) {
	t.Parallel()
	files := testenv.Files{
		".gitattributes":       "c1.yaml export-ignore\n",
		"c1.yaml":              testenv.NewCluster(1),
		"k/kustomization.yaml": "resources: [all.txt]\n",
		"k/all.txt":            testenv.NewCluster(0),
	}
	for i := range 520 {
		files[fmt.Sprintf("apps/%d/app%d.yaml", i%20, i)] = fmt.Sprintf("app: %d\n", i)
	}
	fake := startGitHub(t, files)
	fake.MaxTreeEntries = 100
	fake.OpenPullRequest(1, testenv.Files{
		"k/all.txt":  misspellZone(testenv.NewCluster(0)),
		"c1.yaml":    misspellZone(testenv.NewCluster(1)),
		"long.yaml":  strings.Repeat("# padding\n", 60_000) + misspellZone(testenv.NewCluster(2)),
		"utf16.yaml": testenv.EncodeUTF16(misspellZone(testenv.NewCluster(3))),
	})
	assert.Equal(t, 4, strings.Count(runReview(fake, 1, 1), "[pool-zone-undefined]"))
	requests, _ := fake.DrainRequests()
	assert.Contains(t, requests, "GET archive")
}

func TestReview_StaysWithinRequestBudget(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		sharedFiles testenv.Files
		// newCluster returns the files of the cluster index.
		newCluster func(index int) testenv.Files
	}{
		"plain": {testenv.Files{}, func(index int) testenv.Files {
			return testenv.Files{fmt.Sprintf("clusters/c%d.yaml", index): testenv.NewCluster(index)}
		}},
		"kustomize": {testenv.Files{}, func(index int) testenv.Files {
			directory := fmt.Sprint("clusters/c", index)
			return testenv.Files{
				directory + "/cluster.yaml":       testenv.NewCluster(index),
				directory + "/kustomization.yaml": "resources: [cluster.yaml]\n",
			}
		}},
		"Argo CD and Helm": {newClusterChart(), func(index int) testenv.Files { return newApplication(index, "main") }},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			files := test.sharedFiles
			files[configName] = formatConfig("strictCoverage: false")
			for i := range 2000 {
				maps.Copy(files, test.newCluster(i))
			}
			fake := startGitHub(t, files)
			cacheDirectory := t.TempDir()
			requireBudget := func(description string, expectedStatus, maxRequests int) {
				assert.Contains(t, runReview(fake, expectedStatus, 1, "--cache-dir", cacheDirectory), "Checked 2000 clusters")
				requests, _ := fake.DrainRequests()
				t.Logf("%s: %d requests", description, len(requests))
				assert.LessOrEqual(t, len(requests), maxRequests, requests)
			}
			fake.OpenPullRequest(1, replaceInFiles(test.newCluster(7), "fd-b]", "fd-bb]"))
			fake.CommitToMain(replaceInFiles(test.newCluster(8), "replicas: 4", "replicas: 5"))
			requireBudget("cold", 1, maxColdRequests)
			fake.PushFiles(1, replaceInFiles(test.newCluster(7), "coresPerSocket", "coresPersocket"))
			requireBudget("warm", 1, maxWarmRequests)
		})
	}
}

func replaceInFiles(files testenv.Files, oldText, newText string) testenv.Files {
	for name, text := range files {
		files[name] = strings.Replace(text, oldText, newText, 1)
	}
	return files
}

// newGeneratorSites returns siteCount kustomizations, each with a cluster and a distinct .env generator file.
func newGeneratorSites(siteCount int) testenv.Files {
	files := testenv.Files{}
	for i := range siteCount {
		directory := fmt.Sprintf("sites/s%d/", i)
		files[directory+"cluster.yaml"] = testenv.NewCluster(i)
		files[directory+"site.env"] = fmt.Sprintf("SITE=%d\n", i)
		files[directory+"kustomization.yaml"] = fmt.Sprintf(
			"resources: [cluster.yaml]\nconfigMapGenerator:\n- {name: site-%d, envs: [site.env]}\n", i)
	}
	return files
}

func TestReview_GeneratorFilesStayWithinRequestBudget(t *testing.T) {
	t.Parallel()
	fake := startGitHub(t, newGeneratorSites(300))
	fake.OpenPullRequest(1, testenv.Files{"sites/s7/cluster.yaml": misspellZone(testenv.NewCluster(7))})
	assert.Contains(t, runReview(fake, 1, 1), "[pool-zone-undefined]")
	requests, _ := fake.DrainRequests()
	t.Logf("requests: %d cold", len(requests))
	assert.LessOrEqual(t, len(requests), maxColdRequests, requests)
}

func TestReview_FailedBlobDownloadIsNotFinding(t *testing.T) {
	t.Parallel()
	files := newGeneratorSites(3)
	for _, name := range []string{"sites/s1/cluster.yaml", "sites/s1/site.env"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			fake := startGitHub(t, files)
			fake.OpenPullRequest(1, testenv.Files{"sites/s1/cluster.yaml": misspellZone(testenv.NewCluster(1))})
			blobID := vfs.ComputeBlobID([]byte(files[name]))
			failBlobQuery := func(w http.ResponseWriter, r *http.Request, next http.Handler) {
				body, _ := io.ReadAll(r.Body)
				if bytes.Contains(body, []byte(blobID)) {
					_, _ = io.WriteString(w, `{"errors": [{"message": "timeout"}]}`)
					return
				}
				r.Body = io.NopCloser(bytes.NewReader(body))
				next.ServeHTTP(w, r)
			}
			fake.InjectFault(githubtest.NewFault("/graphql", 99, failBlobQuery))
			fake.InjectFault(newResponseFault("/git/blobs/"+blobID, 99, http.StatusNotFound, `{}`))
			assert.Empty(t, runReview(fake, 2, 1))
			state := fake.GetPullState(1)
			assert.Equal(t, "failure", state.Conclusion)
			assert.Contains(t, state.Summary, blobID)
			assert.Empty(t, state.AnnotationTitles)
			assert.Empty(t, state.Comments)
		})
	}
}

func TestReview_ValuesOutsideConfiguredPathsStayWithinRequestBudget(t *testing.T) {
	t.Parallel()
	files := newClusterChart()
	files[configName] = formatConfig("paths: [apps]")
	for i := range 600 {
		valuesName := fmt.Sprintf("values/c%d.yaml", i)
		files[valuesName] = fmt.Sprintf("site: %d\nreplicas: 4\n", i)
		maps.Copy(files, replaceInFiles(newApplication(i, "main"),
			"valuesObject:\n        replicas: 4\n", "valueFiles: [/"+valuesName+"]\n      valuesObject:\n"))
	}
	fake := startGitHub(t, files)
	fake.OpenPullRequest(1, nil)
	cacheDirectory := t.TempDir()
	for i, maxRequests := range []int{maxColdRequests, maxWarmRequests} {
		fake.PushFiles(1, testenv.Files{"values/c7.yaml": fmt.Sprintln("replicas:", 6+i)})
		assert.Contains(t, runReview(fake, 0, 1, "--cache-dir", cacheDirectory), fmt.Sprintf("`4 → %d`", 6+i))
		requests, _ := fake.DrainRequests()
		t.Logf("%d requests, of at most %d", len(requests), maxRequests)
		assert.LessOrEqual(t, len(requests), maxRequests, requests)
	}
}
