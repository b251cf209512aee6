// Package codehosttest has the test that every implementation of [codehost.Repository] must pass.
package codehosttest

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubectl-vzone/vzone/internal/testenv"
	"github.com/kubectl-vzone/vzone/pkg/codehost"
	"github.com/kubectl-vzone/vzone/pkg/vfs"
)

// These users exist on every host under test. Only Writer has write access.
const (
	Writer = "octo"
	Reader = "visitor"
)

// Fixture is a host with the repository acme/fleet, whose base branch is main. All its functions concern change request 1.
type Fixture struct {
	// OpenChangeRequest publishes main and the commit head from the local repository, and opens the change request.
	OpenChangeRequest func(head string)
	// SetLabels replaces the labels, as Writer.
	SetLabels func(labels ...string)
	// AddComment adds a comment as a user other than the bot.
	AddComment func(body string)
	// ListReviewComments returns the bodies of the inline comments. It is nil if the host has no suggestions.
	ListReviewComments func() []string
	// OpenRepository returns a new client with the bot's token.
	OpenRepository func() codehost.Repository
}

// contract is the state that the parts of the test share.
type contract struct {
	Fixture
	local                    *testenv.Env
	baseTip, mergeBase, head string
	request                  codehost.ChangeRequest
}

// RunContract tests the host that newFixture sets up for the local repository.
func RunContract(t *testing.T, newFixture func(local *testenv.Env) Fixture) {
	c := &contract{}
	c.createHistory(t)
	c.Fixture = newFixture(c.local)
	c.OpenChangeRequest(c.head)
	c.SetLabels("kept", "removed")
	c.SetLabels("kept")
	var err error
	c.request, err = c.OpenRepository().GetChangeRequest(t.Context(), 1)
	require.NoError(t, err)
	t.Run("change request", c.checkChangeRequest)
	t.Run("permissions", c.checkPermissions)
	t.Run("files", c.checkFiles)
	t.Run("comment", c.checkComment)
	t.Run("status", c.checkStatus)
	t.Run("suggestions", c.checkSuggestions)
}

// createHistory commits a head that has merged main once, after which main has moved again.
func (c *contract) createHistory(t *testing.T) {
	files := testenv.Files{".gitattributes": "hidden.yaml export-ignore\n", "hidden.yaml": "a: 1\n", "empty.yaml": ""}
	for i := range 1100 { // more than one page of a tree
		files[fmt.Sprintf("d%d/f%d.yaml", i%7, i)] = fmt.Sprintf("index: %d\n", i)
	}
	c.local = testenv.NewRepository(t, files)
	c.local.RunGit("checkout", "-q", "-b", "topic")
	c.local.CommitFiles(testenv.Files{"new.yaml": "a: 1\nb: 2\n", "a b/ü#?.yaml": testenv.EncodeUTF16("c: 3\n")})
	c.local.RunGit("checkout", "-q", "main")
	c.mergeBase = c.local.CommitFiles(testenv.Files{"merged.yaml": "d: 4\n"})
	c.baseTip = c.local.CommitFiles(testenv.Files{"later.yaml": "e: 5\n"})
	c.local.RunGit("checkout", "-q", "topic")
	c.local.RunGit("merge", "-q", "--no-edit", c.mergeBase)
	require.NoError(t, os.Symlink("new.yaml", c.local.GetPath("link.yaml")))
	require.NoError(t, os.Mkdir(c.local.GetPath("submodule"), 0o755))
	c.local.RunGit("update-index", "--add", "--cacheinfo", "160000,"+strings.Repeat("1", 40)+",submodule")
	c.head = c.local.CommitFiles(nil)
}

// skipIfUnsupported requires that err is nil, unless the host does not have the feature.
func skipIfUnsupported(t *testing.T, err error) {
	t.Helper()
	if errors.Is(err, errors.ErrUnsupported) {
		t.Skip("the host does not support this")
	}
	require.NoError(t, err)
}

func (c *contract) checkChangeRequest(t *testing.T) {
	assert.Equal(t, 1, c.request.Number)
	assert.Equal(t, "main", c.request.Base)
	assert.Equal(t, c.head, c.request.Head)
	assert.True(t, c.request.IsOpen)
	assert.Equal(t, []string{"kept"}, c.request.Labels)
	assert.Regexp(t, `^https?://.+/acme/fleet$`, c.request.RepositoryURLs[0])
	assert.Regexp(t, `^https?://.+/`+c.head+`/a%20b/c\.yaml#L3$`, c.request.FormatFileURL(c.head, "a b/c.yaml", 3))

	baseTip, mergeBase, err := c.OpenRepository().GetMergeBase(t.Context(), c.request)
	require.NoError(t, err)
	assert.Equal(t, c.baseTip, baseTip)
	assert.Equal(t, c.mergeBase, mergeBase)

	requests, err := c.OpenRepository().ListOpenChangeRequests(t.Context())
	if !errors.Is(err, errors.ErrUnsupported) {
		require.NoError(t, err)
		assert.Equal(t, []codehost.ChangeRequest{c.request}, requests)
	}
}

func (c *contract) checkPermissions(t *testing.T) {
	repository := c.OpenRepository()
	setters, err := repository.GetLabelSetters(t.Context(), 1)
	require.NoError(t, err)
	assert.Equal(t, map[string]string{"kept": Writer}, setters)
	for user, expectedAccess := range map[string]bool{Writer: true, Reader: false, "oct": false} {
		hasAccess, err := repository.HasWriteAccess(t.Context(), user)
		require.NoError(t, err)
		assert.Equal(t, expectedAccess, hasAccess, user)
	}
}

func (c *contract) checkFiles(t *testing.T) {
	history := vfs.Disk{WorkingDirectory: c.local.Directory}.OpenHistory()
	defer func() { assert.NoError(t, history.Close()) }()
	expectedBlobs, err := history.ListFiles(t.Context(), c.head)
	require.NoError(t, err)
	repository := c.OpenRepository()
	blobs, err := repository.ListFiles(t.Context(), c.head)
	require.NoError(t, err)
	require.ElementsMatch(t, expectedBlobs, blobs)
	assert.Contains(t, blobs, vfs.Blob{Path: "submodule", ID: strings.Repeat("1", 40), IsSubmodule: true})

	var allBlobs, fewBlobs []codehost.Blob
	for _, blob := range blobs {
		if !blob.IsSubmodule {
			allBlobs = append(allBlobs, codehost.Blob{Blob: blob, Commit: c.head})
		}
		if !blob.IsSubmodule && !strings.HasPrefix(blob.Path, "d") {
			fewBlobs = append(fewBlobs, codehost.Blob{Blob: blob, Commit: c.head})
		}
	}
	for _, requestedBlobs := range [][]codehost.Blob{fewBlobs, allBlobs} {
		contents := map[string][]byte{}
		storeBlob := func(id string, content []byte) { contents[id] = content }
		require.NoError(t, repository.DownloadBlobs(t.Context(), requestedBlobs, storeBlob))
		for _, blob := range requestedBlobs {
			require.Contains(t, contents, blob.ID, blob.Path)
			require.Equal(t, blob.ID, vfs.ComputeBlobID(contents[blob.ID]), blob.Path)
		}
	}
	_, err = repository.ListFiles(t.Context(), strings.Repeat("2", 40))
	assert.Error(t, err, "a commit that does not exist")
}

func (c *contract) checkComment(t *testing.T) {
	const marker = "<!-- marker "
	repository := c.OpenRepository()
	upsertAndList := func(text string, updateOnly bool) []codehost.Comment {
		upsert := codehost.CommentUpsert{Number: 1, Marker: marker, Body: marker + text, UpdateOnly: updateOnly}
		require.NoError(t, codehost.UpsertComment(t.Context(), repository, upsert))
		comments, err := repository.ListOwnComments(t.Context(), 1, marker)
		require.NoError(t, err)
		return comments
	}
	for i := range 105 { // more than one page
		c.AddComment(fmt.Sprint(marker, "forged ", i))
	}
	assert.Empty(t, upsertAndList("not created", true))
	created := upsertAndList("first", false)
	require.Len(t, created, 1)
	require.NoError(t, repository.CreateComment(t.Context(), 1, marker+"duplicate"))
	longText := strings.Repeat("x", codehost.MaxCommentBytes-len(marker))
	assert.Equal(t, []codehost.Comment{{ID: created[0].ID, Body: marker + longText}}, upsertAndList(longText, true))

	require.NoError(t, repository.DeleteComment(t.Context(), 1, created[0].ID))
	assert.True(t, codehost.IsNotFound(repository.UpdateComment(t.Context(), 1, created[0])))
}

func (c *contract) checkStatus(t *testing.T) {
	status, err := c.OpenRepository().GetStatus(t.Context(), c.head, "vzone")
	skipIfUnsupported(t, err)
	assert.Empty(t, status.State)
	for _, state := range []codehost.State{codehost.StateSuccess, codehost.StatePending, codehost.StateFailure} {
		_, err := c.OpenRepository().SetStatus(t.Context(), codehost.Status{
			Name: "vzone", Commit: c.head, State: state, Inputs: "inputs-" + string(state), URL: c.request.URL,
			Title: strings.Repeat("é", 200), Summary: "summary",
		})
		require.NoError(t, err)
		status, err := c.OpenRepository().GetStatus(t.Context(), c.head, "vzone")
		require.NoError(t, err)
		assert.Equal(t, state, status.State)
		assert.Equal(t, "inputs-"+string(state), status.Inputs)
	}
}

func (c *contract) checkSuggestions(t *testing.T) {
	suggestions := []codehost.Suggestion{
		{Marker: "<!-- inside -->", Message: "text", Replacement: "a: 2\n", File: "new.yaml", StartLine: 1, EndLine: 2},
		{Marker: "<!-- outside -->", Message: "text", Replacement: "a: 2\n", File: "hidden.yaml", StartLine: 1, EndLine: 1},
	}
	for range 2 {
		skipIfUnsupported(t, c.OpenRepository().CreateSuggestions(t.Context(), c.request, suggestions))
	}
	bodies := c.ListReviewComments()
	require.Len(t, bodies, 1)
	assert.Regexp(t, "^<!-- inside -->\ntext\n\n```\\w+\na: 2\n```", bodies[0])
}
