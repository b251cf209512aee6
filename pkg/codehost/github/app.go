package github

import (
	"context"
	"errors"
	"net/http"
	"path"
	"strings"

	"github.com/bradleyfalzon/ghinstallation/v2"
	gogithub "github.com/google/go-github/v66/github"

	"github.com/kubectl-vzone/vzone/pkg/codehost"
)

// App is a GitHub App. It creates installation tokens and does not cache them.
type App struct {
	client *gogithub.Client
}

var _ codehost.Host = (*App)(nil)

// NewApp returns the App with id. privateKey is an RSA key in PEM format.
func NewApp(endpoint codehost.Endpoint, id int64, privateKey []byte) (*App, error) {
	apiURL, _, err := parseURLs(endpoint)
	if err != nil {
		return nil, err
	}
	signingTransport, err := ghinstallation.NewAppsTransport(http.DefaultTransport, id, privateKey)
	if err != nil {
		return nil, errors.New("the App's private key is not an RSA key in PEM format")
	}
	return &App{newClient(apiURL, codehost.RestrictTransport(signingTransport, apiURL))}, nil
}

// ParseEvent implements [codehost.Host].
func (*App) ParseEvent(eventType string, payload []byte, options codehost.EventOptions) (codehost.Event, bool, error) {
	return ParseEvent(eventType, payload, options)
}

// CreateToken returns a token that expires after one hour. It is restricted to id.FullName unless that is empty.
func (a *App) CreateToken(ctx context.Context, id codehost.RepositoryID) (string, error) {
	options := &gogithub.InstallationTokenOptions{}
	if id.FullName != "" {
		options.Repositories = []string{path.Base(id.FullName)}
	}
	token, _, err := a.client.Apps.CreateInstallationToken(ctx, id.InstallationID, options)
	return token.GetToken(), err
}

// ListRepositories implements [codehost.Host].
func (a *App) ListRepositories(ctx context.Context, fullNames []string) ([]codehost.RepositoryID, error) {
	if len(fullNames) > 0 {
		return a.findInstallations(ctx, fullNames)
	}
	installations, err := listAllPages(func(page pageOptions) ([]*gogithub.Installation, *gogithub.Response, error) {
		return a.client.Apps.ListInstallations(ctx, &page)
	})
	var ids []codehost.RepositoryID
	for _, installation := range installations {
		if installation.SuspendedAt == nil {
			installedIDs, listErr := a.listInstalledRepositories(ctx, installation.GetID())
			ids = append(ids, installedIDs...)
			err = errors.Join(err, listErr)
		}
	}
	return ids, err
}

func (a *App) findInstallations(ctx context.Context, fullNames []string) (ids []codehost.RepositoryID, err error) {
	for _, fullName := range fullNames {
		owner, name, _ := strings.Cut(fullName, "/")
		installation, _, findErr := a.client.Apps.FindRepositoryInstallation(ctx, owner, name)
		if findErr != nil {
			err = errors.Join(err, findErr)
			continue
		}
		ids = append(ids, codehost.RepositoryID{InstallationID: installation.GetID(), FullName: fullName})
	}
	return ids, err
}

// listInstalledRepositories skips archived repositories.
func (a *App) listInstalledRepositories(ctx context.Context, installationID int64) ([]codehost.RepositoryID, error) {
	token, err := a.CreateToken(ctx, codehost.RepositoryID{InstallationID: installationID})
	if err != nil {
		return nil, err
	}
	client := newClient(a.client.BaseURL, codehost.NewTokenTransport(token, a.client.BaseURL))
	return listAllPages(func(page pageOptions) ([]codehost.RepositoryID, *gogithub.Response, error) {
		list, response, err := client.Apps.ListRepos(ctx, &page)
		if err != nil {
			return nil, response, err
		}
		var ids []codehost.RepositoryID
		for _, repository := range list.Repositories {
			if !repository.GetArchived() {
				ids = append(ids, codehost.RepositoryID{InstallationID: installationID, FullName: repository.GetFullName()})
			}
		}
		return ids, response, nil
	})
}
