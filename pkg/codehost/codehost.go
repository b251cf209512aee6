// Package codehost defines what the bot needs from a code host, and has the logic that all hosts share. It is
// independent of vSphere. Its subpackages implement it for GitHub, Gitea and GitLab.
package codehost

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/vfs"
)

// Kind is a code host product.
type Kind string

// The supported code hosts.
const (
	GitHub Kind = "github"
	Gitea  Kind = "gitea"
	GitLab Kind = "gitlab"
)

// Endpoint locates the API of a code host. Only GitHub has a GraphQL URL.
type Endpoint struct {
	Kind         Kind
	API, GraphQL string
}

// Host is the account with which a server receives events and opens repositories.
type Host interface {
	// ParseEvent parses the payload of an authenticated delivery, and reports whether it requests a review.
	ParseEvent(eventType string, payload []byte, options EventOptions) (event Event, isRequest bool, err error)
	// ListRepositories returns the repositories in fullNames or, if it is empty, all that the account can review.
	// It returns partial results together with an error.
	ListRepositories(ctx context.Context, fullNames []string) ([]RepositoryID, error)
	// CreateToken returns a token for id, with the least access that the host can grant.
	CreateToken(ctx context.Context, id RepositoryID) (string, error)
}

// RepositoryID identifies a repository, as OWNER/NAME, and the GitHub App installation that has access to it.
type RepositoryID struct {
	InstallationID int64
	FullName       string
}

// Repository is a client for one repository, with one token, for the duration of one review. A method returns
// [errors.ErrUnsupported] if the host has no such feature.
type Repository interface {
	GetChangeRequest(ctx context.Context, number int) (ChangeRequest, error)
	// ListOpenChangeRequests returns partial results together with an error.
	ListOpenChangeRequests(ctx context.Context) ([]ChangeRequest, error)
	// GetLabelSetters returns, for each label of change request number, the user who added it last.
	GetLabelSetters(ctx context.Context, number int) (map[string]string, error)
	// HasWriteAccess reports whether user can push to the repository.
	HasWriteAccess(ctx context.Context, user string) (bool, error)

	// GetMergeBase returns the IDs of the current commit of request.Base and of its merge base with request.Head.
	GetMergeBase(ctx context.Context, request ChangeRequest) (baseTip, mergeBase string, err error)
	// ListFiles returns all files, links and submodules of commit. An incomplete listing is an error.
	ListFiles(ctx context.Context, commit string) ([]vfs.Blob, error)
	// DownloadBlobs calls storeBlob with the exact content of each of blobs, in as few requests as possible.
	DownloadBlobs(ctx context.Context, blobs []Blob, storeBlob func(id string, content []byte)) error

	CommentStore
	// CreateSuggestions creates those of suggestions that are in the diff of request and do not exist yet.
	CreateSuggestions(ctx context.Context, request ChangeRequest, suggestions []Suggestion) error
	// GetStatus returns the State and Inputs of the latest status of commit with name. State is "" if there is none.
	GetStatus(ctx context.Context, commit, name string) (Status, error)
	// SetStatus writes nothing if the latest status is equal. hasAnnotations is false if the host dropped them.
	SetStatus(ctx context.Context, status Status) (hasAnnotations bool, err error)
}

// ChangeRequest is the current state of a pull request or a merge request.
type ChangeRequest struct {
	Number int
	// Base is the branch that receives the change; for a stacked pull request, that of the whole stack.
	Base string
	// BaseTip is the current commit of Base, if the host reports that reliably. Head is the ID of the latest commit.
	BaseTip, Head string
	IsOpen        bool
	Labels        []string
	// URL is the web page of the change request. FileURLPrefix, followed by a commit and a path, is that of a file.
	URL, FileURLPrefix string
	// RepositoryURLs are the addresses by which a manifest can refer to the repository of Base.
	RepositoryURLs []string
}

// FormatFileURL returns the web URL of line in file at commit, or "" if FileURLPrefix is empty.
func (c ChangeRequest) FormatFileURL(commit, file string, line int) string {
	if c.FileURLPrefix == "" {
		return ""
	}
	return fmt.Sprintf("%s%s/%s#L%d", c.FileURLPrefix, commit, EscapePath(file), line)
}

// CollectURLs returns those of urls that are not empty.
func CollectURLs(urls ...string) []string {
	return slices.DeleteFunc(urls, func(address string) bool { return address == "" })
}

// EscapePath escapes each segment of name, so that the result is valid in a URL and in a Markdown link.
func EscapePath(name string) string {
	segments := strings.Split(name, "/")
	for i, segment := range segments {
		segments[i] = strings.ReplaceAll(url.QueryEscape(segment), "+", "%20")
	}
	return strings.Join(segments, "/")
}

// SplitRepositoryName returns the parts of fullName, which must have the form OWNER/NAME.
func SplitRepositoryName(fullName string) (owner, name string, err error) {
	owner, name, _ = strings.Cut(fullName, "/")
	if strings.Trim(owner, ".") == "" || strings.Trim(name, ".") == "" || url.PathEscape(owner+name) != owner+name {
		return "", "", fmt.Errorf("%q is not a repository of the form OWNER/NAME", fullName)
	}
	return owner, name, nil
}
