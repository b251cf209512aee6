package server

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kubectl-vzone/vzone/pkg/codehost"
	"github.com/kubectl-vzone/vzone/pkg/codehost/gitea"
	"github.com/kubectl-vzone/vzone/pkg/codehost/github"
)

func FuzzWebhook(f *testing.F) {
	for eventType, fields := range map[string]string{
		"pull_request": `"action": "edited", "changes": {"base": {}}, "label": {"name": "a"}, ` +
			`"pull_request": {"number": 1, "head": {"sha": "a"}}`,
		"issue_comment": `"action": "created", "issue": {"number": 1, "pull_request": {}}, ` +
			`"comment": {"body": "/vzone", "user": {"login": "a"}}`,
		"check_run":    `"action": "rerequested", "check_run": {"head_sha": "a", "external_id": "1 b"}`,
		"push":         `"ref": "refs/heads/main"`,
		"installation": `"action": "created"`,
		"check_suite":  `"action": "rerequested", "check_suite": {"head_sha": "a"}`,
		"merge_group": `"action": "checks_requested", ` +
			`"merge_group": {"head_ref": "q/pr-1-a", "head_sha": "a", "base_sha": "b"}`,
	} {
		f.Add(eventType, []byte(`{"repository": {"full_name": "a/b"}, "installation": {"id": 7}, `+fields+"}"))
		f.Add(eventType, []byte("null"))
	}
	f.Fuzz(func(t *testing.T, eventType string, payload []byte) {
		checkDelivery(t, &github.App{}, eventType, payload)
		checkDelivery(t, &gitea.Account{}, eventType, payload)
	})
}

func checkDelivery(t *testing.T, host codehost.Host, eventType string, payload []byte) {
	s := New(Options{Host: host, WebhookSecret: []byte("secret"), MaxQueuedTasks: 1, Logger: slog.New(slog.DiscardHandler)})
	defer s.closeQueues()
	sendDelivery := func(secret string) int {
		signature := hmac.New(sha256.New, []byte(secret))
		signature.Write(payload)
		request := httptest.NewRequest(http.MethodPost, "/webhook", bytes.NewReader(payload))
		request.Header.Set("X-GitHub-Event", eventType)
		request.Header.Set("X-Hub-Signature-256", fmt.Sprintf("sha256=%x", signature.Sum(nil)))
		response := httptest.NewRecorder()
		s.newHandler().ServeHTTP(response, request)
		return response.Code
	}
	require.Equal(t, http.StatusUnauthorized, sendDelivery("incorrect"))
	require.Zero(t, s.queue.countUnfinishedTasks())
	statusCode := sendDelivery("secret")
	require.Contains(t, []int{http.StatusOK, http.StatusAccepted, http.StatusBadRequest}, statusCode)
	require.Equal(t, statusCode == http.StatusAccepted, s.queue.countUnfinishedTasks()+s.resyncRequests.Len() == 1)
}
