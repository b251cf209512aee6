// Package core reads Secrets, the kinds that become Secrets, and the kinds that wrap other objects.
package core

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/rule"
	"github.com/kubectl-vzone/vzone/pkg/schema"
)

//go:embed schema.yaml
var schemaText string

var library = schema.NewLibrary(schemaText)

// Family has the kinds of this package and the rule for Secrets.
var Family = rule.Family{
	Title: "Secrets",
	Kinds: append([]*model.Kind{{
		Definition: library.DefineKind("", "Secret", "v1"), IsAuxiliary: true, AlwaysList: true, NewResource: readSecret,
	}}, slices.Concat(wrapperKinds, deliveryKinds)...),
	Rules: []*rule.Rule{{
		Name: "secret-data-invalid", Severity: finding.Error, Enforcer: rule.APIServer,
		Summary: "A value under a Secret's `data` is not base64, or a key contains an invalid character.",
		Fields:  []string{"data", "stringData"},
		Example: rule.Example{
			Manifests: "apiVersion: v1\nkind: Secret\nmetadata: {name: creds}\n" +
				"stringData:\n  password: example-password\n",
			ValidText: "stringData:", InvalidText: "data:",
		},
		Check: rule.CheckEach(checkSecretData),
	}},
}

func checkSecretData(p *rule.Pass, secret *model.Secret) {
	if secret.IsSealed {
		return
	}
	for _, section := range []string{"data", "stringData"} {
		for value := range secret.Root.Get(section).IterateFields() {
			if strings.Trim(strings.ToLower(value.GetKey()), "abcdefghijklmnopqrstuvwxyz0123456789-_.") != "" {
				p.ReportFinding(value, "a key of a Secret may contain only letters, digits, -, _ and .").HighlightKey()
			}
			if section == "data" && !(model.SecretEntry{Node: value}).IsBase64() {
				p.ReportFinding(value, "the value of %s is not base64, so the API server rejects the Secret; "+
					"put plain text under stringData", value.GetDisplayKey())
			}
		}
	}
}
