package kubermatic

import (
	"slices"

	"github.com/kubectl-vzone/vzone/pkg/internal/suggest"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/rule"
)

// setting is a provider spec field: either a literal, or a map with value, secretKeyRef or configMapKeyRef.
type setting struct{ manifest.Node }

const (
	secretReferenceKey    = "secretKeyRef"
	configMapReferenceKey = "configMapKeyRef"
)

var (
	// connectionKeys are the settings that default to the controller's environment variables.
	connectionKeys = []string{"vsphereURL", "username", "password", "allowInsecure"}
	booleanKeys    = []string{"allowInsecure", "vmAntiAffinity"}
	// settingKeys are the fields that may contain a reference.
	settingKeys = slices.Concat(connectionKeys, []string{
		"datacenter", "templateVMName", "folder", "datastore", "datastoreCluster", "resourcePool", "vmNetName",
		"cluster", "vmAntiAffinity", "vmGroup",
	})
)

func isCompleteReference(reference manifest.Node) bool {
	return !reference.Get("namespace").IsEmpty() && !reference.Get("name").IsEmpty() && !reference.Get("key").IsEmpty()
}

func (s setting) isReference() bool {
	return isCompleteReference(s.Get(secretReferenceKey)) || isCompleteReference(s.Get(configMapReferenceKey))
}

// getLiteral returns the value that the controller uses, or the zero Node if s references a Secret or ConfigMap.
func (s setting) getLiteral() manifest.Node {
	switch {
	case s.GetKind() != manifest.Map:
		return s.Node
	case s.isReference():
		return manifest.Node{}
	}
	return s.Get("value")
}

func (s setting) isSet() bool { return s.isReference() || !s.getLiteral().IsEmpty() }

func checkSettings(p *rule.Pass, m *MachineResource) {
	for _, key := range settingKeys {
		checkSetting(p, m, m.getSetting(key), key)
	}
	for network := range m.getVSphereSpec().Get("networks").IterateItems() {
		checkSetting(p, m, setting{network}, "a network")
	}
}

// checkSetting validates the type and the references of s. name is the key of s, or a description of a list item.
func checkSetting(p *rule.Pass, m *MachineResource, s setting, name string) {
	if !s.IsPresent() {
		return
	}
	checkSettingType(p, s, name)
	for _, key := range [...]string{secretReferenceKey, configMapReferenceKey} {
		if reference := s.Get(key); reference.GetKind() == manifest.Map && !isCompleteReference(reference) {
			p.ReportFinding(reference, "the %s is missing its namespace, name or key, so it is silently ignored", key).
				DowngradeToWarning()
		}
	}
	checkSecretKey(p, m, s.Get(secretReferenceKey), name)
}

func checkSettingType(p *rule.Pass, s setting, name string) {
	value := s.Node
	if s.GetKind() == manifest.Map {
		value = s.Get("value")
	}
	switch {
	case !value.IsPresent():
	case slices.Contains(booleanKeys, name) && value.GetKind() != manifest.Bool:
		builder := p.ReportFinding(value, "%s must be true or false, without quotes"+rejectionSuffix, name)
		if text := value.GetText(); text == "true" || text == "false" {
			builder.AddFix("Remove the quotes", manifest.SetValue(value, manifest.NewBool(text == "true")))
		}
	case !value.IsScalar():
		p.ReportFinding(value, "%s must be a string or a reference"+rejectionSuffix, name)
	}
}

// checkSecretKey reports reference if its Secret is readable and does not contain the referenced key.
func checkSecretKey(p *rule.Pass, m *MachineResource, reference manifest.Node, settingName string) {
	namespace, secretName := reference.Get("namespace").GetText(), reference.Get("name").GetText()
	secret, found := model.Secrets.FindInNamespace(p.Scope, m, namespace, secretName)
	if !isCompleteReference(reference) || !found || secret.IsSealed ||
		secret.GetEntry(reference.Get("key").GetText()).IsPresent() {
		return
	}
	const problem = "the Secret is missing the key for %s"
	var builder rule.FindingBuilder
	if slices.Contains(connectionKeys, settingName) {
		builder = p.ReportFinding(reference, problem+", so the controller uses its environment variable", settingName).
			DowngradeToWarning()
	} else {
		builder = p.ReportFinding(reference, problem+rejectionSuffix, settingName)
	}
	builder.AddRelated(secret.GetNameNode(), "its keys are %s", suggest.FormatList(secret.ListKeys()))
}
