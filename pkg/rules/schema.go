package rules

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/kinds/capv"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/rule"
	"github.com/kubectl-vzone/vzone/pkg/rule/ruleutil"
	"github.com/kubectl-vzone/vzone/pkg/schema"
	"github.com/kubectl-vzone/vzone/pkg/target"
)

const rackCRD = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: racks.example.com}
spec:
  group: example.com
  names: {kind: Rack, plural: racks}
  versions:
  - name: v1
    served: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          slots:
            type: integer
            x-kubernetes-validations: [{rule: self % 2 == 0}]
          row:
            type: string
            x-kubernetes-validations: [{rule: self == oldSelf}]
`

func newRackExample(validText, invalidText string) rule.Example {
	return rule.Example{
		Manifests: "apiVersion: example.com/v1\nkind: Rack\nmetadata: {name: rack-1}\nrow: a\nslots: 42\n",
		ValidText: validText, InvalidText: invalidText,
		Flags: []string{"--crd", "crd.yaml"}, Files: map[string]string{"crd.yaml": rackCRD},
	}
}

var schemaRules = []*rule.Rule{
	{
		Name: "version-not-served", Severity: finding.Error, Enforcer: rule.APIServer,
		Summary: "The kind is not served in this API version, so nothing else in the object was checked.",
		Fields:  []string{"apiVersion"},
		Example: newHiveExample("hive.openshift.io/v1", "hive.openshift.io/v1alpha1"),
		Check:   rule.CheckEach(checkServedVersion),
	},
	{
		Name: UnknownFieldName, Severity: finding.Error, Enforcer: rule.APIServer,
		Summary: "A map has a key that its schema does not define.",
		Detail: "Where the key is silently dropped, as in a Machine's provider spec " +
			"or an install-config under Hive or before OpenShift 4.22, this is a warning.",
		Example: newHiveExample("datacenters: [dc1]", "datacentres: [dc1]"),
		Check:   newViolationCheck(schema.UnknownField),
	},
	{
		Name: "wrong-type", Severity: finding.Error, Enforcer: rule.APIServer,
		Summary: "A value has the wrong type.",
		Detail:  "kubectl reads YAML 1.1: unquoted `no`, `on`, `1234` and `4.20` are not strings.",
		Example: newHiveExample("networks: [net-a]", "networks: [1234]"),
		Check:   newViolationCheck(schema.WrongType),
	},
	{
		Name: "required-field", Severity: finding.Error, Enforcer: rule.APIServer,
		Summary: "A required field is absent or null.",
		Example: newHiveExample(`user: ""`, ""),
		Check:   newViolationCheck(schema.MissingField),
	},
	{
		Name: "invalid-value", Severity: finding.Error, Enforcer: rule.APIServer,
		Summary: "A value violates its schema's enum, limits, pattern or format.",
		Example: newHiveExample("networks: [net-a]", "networks: [net-a]\nfolder: prod"),
		Check:   newViolationCheck(schema.InvalidValue),
	},
	{
		Name: "doubtful-value", Severity: finding.Warning, Enforcer: rule.NoEnforcer,
		Summary: "A value is accepted but cannot work: a null that is dropped, " +
			"a name that is parsed as a different number, or an unknown value of an enum that is not validated.",
		Example: newHiveExample("replicas: 4", "replicas: 4\nlabels:\n  node-role.kubernetes.io/infra:"),
		Check:   newViolationCheck(schema.Suspicious),
	},
	{
		Name: "crd-rule", Severity: finding.Error, Enforcer: rule.APIServer,
		Summary: "A CEL rule of a CRD given with `--crd` fails.",
		Example: newRackExample("slots: 42", "slots: 41"),
		Check:   newViolationCheck(schema.FailedCELRule),
	},
	{
		Name: "crd-transition-rule", Severity: finding.Error, Enforcer: rule.APIServer,
		Summary: "A change violates a CEL transition rule, which compares the new object with the old, " +
			"of a CRD given with `--crd`.",
		Example: newRackExample("row: a", "row: b"),
		Check:   rule.CheckUpdate(checkTransitions),
	},
	{
		Name: "metadata-invalid", Severity: finding.Error, Enforcer: rule.APIServer,
		Summary: "An object's name, namespace, label or annotation key has an invalid format.",
		Fields:  []string{"metadata.name", "metadata.namespace", "metadata.labels", "metadata.annotations"},
		Example: newHiveExample("namespace: prod", "namespace: Prod"),
		Check:   rule.CheckEach(checkMetadata),
	},
	{
		Name: "object-repeated", Severity: finding.Warning, Enforcer: rule.NoEnforcer,
		Summary: "One directory defines the same object twice, so the one applied last takes effect.",
		Fields:  []string{"metadata.name"},
		Example: newHiveExample("name: prod-creds\nnamespace: prod", "name: prod-install-config\nnamespace: prod"),
		Check:   rule.CheckEach(checkDuplicateObject),
	},
}

func checkServedVersion(p *rule.Pass, o *model.Object) {
	if o.Type == nil || o.ServedVersion != nil {
		return
	}
	version := o.Root.Get("apiVersion")
	if capv.IsAlphaVersion(version.GetText()) && !o.Definition.IsSupplied && !p.HasBehavior(target.RemovedCAPVAlphaVersions) {
		p.ReportFinding(version, "%s serves %q, but vzone does not check it, and %s do not serve it",
			p.GetRelease(target.CAPV), version, target.RemovedCAPVAlphaVersions.DescribeReleases()).
			DowngradeToWarning().IsUnchecked = true
		return
	}
	p.ReportFinding(version, "%s is not served in %q; it is served in %s",
		o.Type.Kind, version, strings.Join(o.Definition.ListVersionNames(), " and "))
}

func newViolationCheck(class schema.ViolationClass) rule.Check {
	return rule.CheckEach(func(p *rule.Pass, resource model.Resource) {
		for _, v := range resource.GetObject().Violations {
			if v.Class != class {
				continue
			}
			if reporter, ok := resource.(rule.ViolationReporter); ok {
				reporter.ReportViolation(p, v)
			} else {
				p.ReportViolation(v)
			}
		}
	})
}

func checkTransitions(p *rule.Pass, before, after model.Resource) {
	o := after.GetObject()
	if !o.CanRunCEL() || o.ServedVersion != before.GetObject().ServedVersion {
		return
	}
	for _, v := range o.ServedVersion.CheckCELRules(o.Root, before.GetObject().Root) {
		isReported := slices.ContainsFunc(o.Violations, func(other schema.Violation) bool {
			return other.Node.IsSameNode(v.Node) && other.Message == v.Message
		})
		if !isReported {
			p.ReportViolation(v).Message += p.FormatRejection("the API server")
		}
	}
}

// isKubernetesObject returns false for file formats, unreadable documents, and kinds that are read but not validated.
func isKubernetesObject(o *model.Object) bool {
	return o.ServedVersion != nil && o.Type.IsInstance == nil && o.GetSchema().Properties["metadata"] != nil
}

func checkMetadata(p *rule.Pass, resource model.Resource) {
	o := resource.GetObject()
	if !isKubernetesObject(o) {
		return
	}
	const consequence = "the API server rejects the object"
	metadata := o.Root.Get("metadata")
	switch name := metadata.Get("name"); {
	case name.IsEmpty() && metadata.Get("generateName").IsEmpty():
		p.ReportFinding(name, "metadata has no name, so "+consequence)
	case !name.IsEmpty() && !model.IsDNSName(o.Name):
		p.ReportFinding(name, "name %q is not a DNS name of lower-case letters, digits, - and ., so "+consequence,
			name)
	}
	if namespace := metadata.Get("namespace"); o.Namespace != "" && !model.IsDNSLabel(o.Namespace) {
		p.ReportFinding(namespace,
			"namespace %q is not a DNS label of up to 63 lower-case letters, digits and -, so "+consequence, namespace)
	}
	ruleutil.CheckLabels(p, metadata.Get("labels"), consequence)
	const maxAnnotationBytes = 256 << 10
	annotationBytes := 0
	for annotation := range metadata.Get("annotations").IterateFields() {
		annotationBytes += len(annotation.GetKey()) + len(annotation.GetText())
		if !model.IsLabelKey(strings.ToLower(annotation.GetKey())) {
			p.ReportFinding(annotation, "%q is not an annotation key, so "+consequence, annotation.GetDisplayKey()).
				HighlightKey()
		}
	}
	if annotationBytes > maxAnnotationBytes {
		p.ReportFinding(metadata.Get("annotations"), "the annotations are larger than 256 KiB, so "+consequence)
	}
}

// earlierDefinitions maps an object to the name node of the previous definition of it in the same directory.
var earlierDefinitions = model.Index[map[*model.Object]manifest.Node]{BuildValue: findEarlierDefinitions}

func findEarlierDefinitions(scope *model.Scope) map[*model.Object]manifest.Node {
	type objectKey struct {
		kind            *model.Kind
		namespace, name string
	}
	objectsByDirectory := map[string][]*model.Object{}
	for _, resource := range scope.Resources {
		if o := resource.GetObject(); o.Name != "" && !o.IsPartial && isKubernetesObject(o) {
			directory, _ := filepath.Split(o.GetFileName())
			objectsByDirectory[directory] = append(objectsByDirectory[directory], o)
		}
	}
	earlierNames := map[*model.Object]manifest.Node{}
	for _, objects := range objectsByDirectory {
		lastObjects := make(map[objectKey]*model.Object, len(objects))
		for _, o := range objects {
			key := objectKey{o.Type, o.Namespace, o.Name}
			if other, seen := lastObjects[key]; seen {
				earlierNames[o] = other.GetNameNode()
			}
			lastObjects[key] = o
		}
	}
	return earlierNames
}

func checkDuplicateObject(p *rule.Pass, resource model.Resource) {
	o := resource.GetObject()
	if other, found := earlierDefinitions.GetValue(p.Scope)[o]; found {
		p.ReportFinding(o.GetNameNode(),
			"%s %q is defined twice in this directory, so the one applied last takes effect",
			o.Type.Kind, o.GetNameNode()).AddRelated(other, "the other definition")
	}
}

// UnknownFieldName is the rule about a key, whose findings do not depend on its value.
const UnknownFieldName = "unknown-field"
