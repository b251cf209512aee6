package gitea_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubectl-vzone/vzone/pkg/codehost"
	"github.com/kubectl-vzone/vzone/pkg/codehost/gitea"
)

// The contract test runs against a real server, in the directory test.

func TestListFiles_IncompleteTreeIsError(t *testing.T) {
	t.Parallel()
	const entry = `{"path": "a", "mode": "100644", "type": "blob", "sha": "` + codehost.EmptyTreeID + `"}`
	for _, firstPage := range []string{
		`{}`, `null`, `[]`, `{"sha": "a", "tree": []}`, `{"sha": "a", "tree": [` + entry + `], "total_count": 2}`,
		`{"sha": "a", "tree": [{"path": "a"}], "total_count": 1}`,
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Query().Get("page") == "1" {
				_, _ = io.WriteString(w, firstPage)
			} else {
				_, _ = io.WriteString(w, `{"sha": "a", "tree": null, "total_count": 2}`)
			}
		}))
		repository, err := gitea.OpenRepository(codehost.Endpoint{API: server.URL}, "token", "acme/fleet")
		require.NoError(t, err)
		_, err = repository.ListFiles(t.Context(), strings.Repeat("1", 40))
		assert.ErrorIs(t, err, codehost.ErrMalformedResponse, firstPage)
		server.Close()
	}
}

func TestParseEvent_SelectsActions(t *testing.T) {
	t.Parallel()
	const pull, author = `"pull_request": {"number": 1}`, `"issue": {"number": 1}, "comment": {"user": {"login": "a"}`
	for _, test := range []struct {
		eventType, fields string
		isRequest         bool
	}{
		{"pull_request", `"action": "synchronized", ` + pull, true},
		{"pull_request", `"action": "label_cleared", ` + pull, true},
		{"pull_request", `"action": "edited", "changes": {"ref": {"from": "a"}}, ` + pull, true},
		{"pull_request", `"action": "edited", "changes": {"title": {"from": "a"}}, ` + pull, false},
		{"issue_comment", `"action": "created", "is_pull": true, ` + author + `, "body": "/retest"}`, true},
		{"issue_comment", `"action": "edited", "is_pull": true, ` + author + `, "body": "/retest"}`, false},
		{"issue_comment", `"action": "created", ` + author + `, "body": "/retest"}`, false},
		{"push", `"ref": "refs/heads/main"`, true},
		{"push", `"ref": "refs/tags/main"`, false},
	} {
		_, isRequest, err := gitea.ParseEvent(test.eventType, []byte("{"+test.fields+"}"), codehost.EventOptions{FilterActions: true})
		require.NoError(t, err)
		assert.Equal(t, test.isRequest, isRequest, test.fields)
	}
}
