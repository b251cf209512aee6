package gitea

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/codehost"
)

var writePermissions = []string{"owner", "admin", "write"}

// HasWriteAccess implements [codehost.Repository].
func (r *Repository) HasWriteAccess(ctx context.Context, login string) (bool, error) {
	path := r.formatPath("collaborators/%s/permission", url.PathEscape(login))
	level, err := getResource[struct{ Permission string }](ctx, r.client, path)
	switch {
	case codehost.IsNotFound(err):
		return false, nil
	case codehost.IsForbidden(err):
		return false, fmt.Errorf("the bot's account must be an administrator of the repository to read permissions: %w", err)
	case err != nil:
		return false, err
	case level.Permission == "":
		return false, fmt.Errorf("permission: %w", codehost.ErrMalformedResponse)
	case slices.Contains(writePermissions, level.Permission):
		return true, nil
	}
	return r.isInWriteTeam(ctx, login)
}

type team struct {
	ID                int64
	Name, Permission  string
	PermissionsByUnit map[string]string `json:"units_map"`
}

// isInWriteTeam reports whether a team lets login push. A collaborator's permission omits what teams grant by unit.
func (r *Repository) isInWriteTeam(ctx context.Context, login string) (bool, error) {
	teams, err := getResource[[]team](ctx, r.client, r.formatPath("teams"))
	if codehost.HasStatusCode(err, http.StatusMethodNotAllowed) { // a user owns the repository
		return false, nil
	}
	for _, t := range teams {
		if slices.Contains(writePermissions, t.Permission) || !slices.Contains(writePermissions, t.PermissionsByUnit["repo.code"]) {
			continue // the collaborator's permission includes the team's own
		}
		members, listErr := listAllPages[struct{ Login string }](ctx, r.client, fmt.Sprintf("teams/%d/members", t.ID))
		if slices.ContainsFunc(members, func(m struct{ Login string }) bool { return strings.EqualFold(m.Login, login) }) {
			return true, nil
		}
		if listErr != nil {
			err = errors.Join(err, fmt.Errorf("the bot's account must be in the team %q, and its token must have the scope "+
				"read:organization, to list the team's members: %w", t.Name, listErr))
		}
	}
	return false, err
}
