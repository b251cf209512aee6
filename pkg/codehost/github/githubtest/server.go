package githubtest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/getkin/kin-openapi/routers/legacy"
	"github.com/golang-jwt/jwt/v4"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubectl-vzone/vzone/internal/testenv"
)

const (
	apiPathPrefix   = "/api/v3"
	defaultPageSize = 30
	maxPageSize     = 100
)

// newAPIHandler adds validation, faults and authentication to routes, whose handlers run with f.mutex locked.
func (f *FakeGitHub) newAPIHandler(routes http.Handler) http.HandlerFunc {
	router := f.loadOpenAPIRouter()
	authenticate := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		f.mutex.Lock()
		defer f.mutex.Unlock()
		pageSize, _ := strconv.Atoi(r.URL.Query().Get("per_page"))
		switch {
		case pageSize > maxPageSize || r.UserAgent() == "":
			writeError(w, http.StatusBadRequest, "malformed")
		case !f.isAuthenticated(r):
			writeError(w, http.StatusUnauthorized, "Bad credentials")
		default:
			routes.ServeHTTP(w, r)
		}
	})
	return func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		r.URL.Path = strings.TrimPrefix(r.URL.Path, apiPathPrefix)
		r.URL.RawPath = strings.TrimPrefix(r.URL.RawPath, apiPathPrefix)
		f.validateRequest(router, r, body)
		if handleFault := f.recordRequest(r.Method + " " + r.URL.Path); handleFault != nil {
			handleFault(w, r, authenticate)
			return
		}
		authenticate(w, r)
	}
}

func getBearerToken(r *http.Request) string {
	return strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
}

func (f *FakeGitHub) getAccount(r *http.Request) *account {
	return f.accountsByToken[getBearerToken(r)]
}

// isAuthenticated requires the App's JWT on the App endpoints, and the token of an account on all others.
func (f *FakeGitHub) isAuthenticated(r *http.Request) bool {
	if !strings.HasPrefix(r.URL.Path, "/app") && !strings.HasSuffix(r.URL.Path, "/installation") {
		return f.getAccount(r) != nil
	}
	_, err := jwt.Parse(getBearerToken(r), func(*jwt.Token) (any, error) { return &getAppKey().PublicKey, nil })
	return err == nil
}

var openAPICache struct {
	once   sync.Once
	router routers.Router
	err    error
}

// loadOpenAPIRouter returns a router for GitHub's OpenAPI description, or nil if that file does not exist.
func (f *FakeGitHub) loadOpenAPIRouter() routers.Router {
	path := testenv.GetProjectPath(f.T, "../shared/github/openapi.json")
	if _, err := os.Stat(path); err != nil {
		return nil
	}
	openAPICache.once.Do(func() { openAPICache.router, openAPICache.err = readOpenAPIRouter(path) })
	require.NoError(f, openAPICache.err)
	return openAPICache.router
}

func readOpenAPIRouter(path string) (routers.Router, error) {
	document, err := openapi3.NewLoader().LoadFromFile(path)
	if err != nil {
		return nil, err
	}
	document.Servers = nil
	return legacy.NewRouter(document, openapi3.DisableExamplesValidation())
}

func (f *FakeGitHub) validateRequest(router routers.Router, r *http.Request, body []byte) {
	undocumentedPaths := []string{"/api/graphql", "/app/installations", "/installation/repositories"}
	if router == nil || slices.Contains(undocumentedPaths, r.URL.Path) || strings.HasSuffix(r.URL.Path, "/events") {
		return
	}
	r = r.Clone(r.Context())
	r.Body = io.NopCloser(bytes.NewReader(body))
	route, parameters, err := router.FindRoute(r)
	if assert.NoError(f, err, r.URL) {
		input := &openapi3filter.RequestValidationInput{Request: r, PathParams: parameters, Route: route}
		assert.NoError(f, openapi3filter.ValidateRequest(r.Context(), input))
	}
}

func writeJSON(w http.ResponseWriter, statusCode int, value any) {
	w.WriteHeader(statusCode)
	_ = json.NewEncoder(w).Encode(value)
}

func writeError(w http.ResponseWriter, statusCode int, message string) {
	writeJSON(w, statusCode, map[string]string{"message": message})
}

func writePage[T any](w http.ResponseWriter, r *http.Request, items []T) {
	pageSize, err := strconv.Atoi(r.URL.Query().Get("per_page"))
	if err != nil {
		pageSize = defaultPageSize
	}
	page, _ := strconv.Atoi(r.URL.Query().Get("page"))
	page = max(page, 1)
	startIndex := min((page-1)*pageSize, len(items))
	endIndex := min(page*pageSize, len(items))
	if endIndex < len(items) {
		w.Header().Set("Link", fmt.Sprintf(`<http://%s%s?page=%d>; rel="next"`, r.Host, r.URL.Path, page+1))
	}
	writeJSON(w, http.StatusOK, append([]T{}, items[startIndex:endIndex]...))
}

func decodeBody[T any](r *http.Request) (value T) {
	_ = json.NewDecoder(r.Body).Decode(&value)
	return value
}
