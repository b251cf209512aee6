package schema

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/internal/suggest"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
)

// Decoder identifies the program that decodes a value, which determines what is accepted.
type Decoder uint8

const (
	// APIServer matches keys exactly, converts no type and enforces all limits.
	APIServer Decoder = iota
	// GoJSON matches keys case-insensitively, treats null as absent, and has no required fields.
	GoJSON
	// GoYAML is GoJSON that also reads a number or a boolean as a string.
	GoYAML
)

// ViolationClass is the kind of a Violation.
type ViolationClass uint8

// The classes of Violation.
const (
	UnknownField ViolationClass = iota
	WrongType
	MissingField
	InvalidValue
	// Suspicious values are accepted and cannot work as written.
	Suspicious
	// FailedCELRule is a CEL rule that evaluates to false or cannot be evaluated.
	FailedCELRule
)

// Violation is one mismatch between a node and its schema.
type Violation struct {
	Class ViolationClass
	// IsTolerated is set if the object is accepted despite the violation.
	IsTolerated bool
	Node        manifest.Node
	Message     string
	Fix         *finding.Fix
}

// Tolerate marks v as tolerated, and inserts clause into its message before the first "; ".
func (v *Violation) Tolerate(clause string) {
	v.IsTolerated = true
	v.AddClause(clause)
}

// AddClause inserts clause into the message, before its advice.
func (v *Violation) AddClause(clause string) {
	description, advice, hasAdvice := strings.Cut(v.Message, "; ")
	v.Message = description + clause
	if hasAdvice {
		v.Message += "; " + advice
	}
}

// TolerateUnknownFields marks unknown-field violations as tolerated, with consequence. If isTolerated is not nil, it
// selects the nodes.
func TolerateUnknownFields(
	violations []Violation, consequence string, isTolerated func(manifest.Node) bool,
) []Violation {
	for i, v := range violations {
		if v.Class == UnknownField && (isTolerated == nil || isTolerated(v.Node)) {
			violations[i].Tolerate(", so " + consequence)
		}
	}
	return violations
}

// ValidateNode validates n in a single pass. It does not allocate for valid input.
func (s *Schema) ValidateNode(n manifest.Node, decoder Decoder) []Violation {
	w := walker{decoder: decoder}
	w.walkNode(s, n)
	return w.violations
}

// MaxRepeatedFindings bounds the findings of one rule in one object, which would otherwise exhaust the memory.
const MaxRepeatedFindings = 10_000

type walker struct {
	decoder Decoder
	// parentSchema is set inside allOf, anyOf, oneOf and not, whose schemas omit fields and defaults.
	parentSchema *Schema
	isAdvisory   bool
	violations   []Violation
	countByClass [FailedCELRule + 1]int
	// absentFields caches the properties that absentFieldsMap does not set, for its next unknown key.
	absentFields    []string
	absentFieldsMap manifest.Node
}

func (w *walker) reportViolation(class ViolationClass, n manifest.Node, format string, args ...any) *Violation {
	if class == InvalidValue && w.isAdvisory && w.decoder != APIServer {
		class = Suspicious
	}
	w.countByClass[class]++
	if w.countByClass[class] > MaxRepeatedFindings {
		return &Violation{}
	}
	w.violations = append(w.violations, Violation{Class: class, Node: n, Message: fmt.Sprintf(format, args...)})
	return &w.violations[len(w.violations)-1]
}

// DescribeNode returns the phrase that identifies n in a message.
func DescribeNode(n manifest.Node) string {
	if parent := n.GetParent(); n.GetKind() != manifest.Absent && parent.GetKind() == manifest.List {
		return "an item of " + strings.TrimPrefix(DescribeNode(parent), "an item of ")
	}
	if n.GetKey() == "" {
		return "the document"
	}
	return n.GetDisplayKey()
}

func (w *walker) walkNode(s *Schema, n manifest.Node) {
	if s.KeysOnly {
		w.walkKeys(s, n)
		return
	}
	if n.GetKind() == manifest.Null &&
		(s.Nullable || w.decoder != APIServer || s.Default.IsPresent() || s.Type == "" && !s.IntOrString) {
		return
	}
	if !w.isAcceptedKind(s, n.GetKind()) {
		w.reportWrongType(s, n)
		return
	}
	if s.Type == "string" && n.IsNonCanonicalScalar() { // only a Go decoder accepts this type
		w.reportViolation(Suspicious, n, "%s is read as %q, and not as it is typed; put it in quotes", DescribeNode(n),
			n)
	}
	wasAdvisory := w.isAdvisory
	w.isAdvisory = wasAdvisory || s.IsAdvisory
	switch n.GetKind() {
	case manifest.Map:
		w.walkMap(s, n)
	case manifest.List:
		w.checkCount(s, n, n.Len(), "items")
		w.checkUnique(s, n)
		for item := range n.IterateItems() {
			if s.Items != nil {
				w.walkNode(s.Items, item)
			}
		}
	case manifest.String:
		w.checkString(s, n)
	case manifest.Int, manifest.Float:
		w.checkNumber(s, n)
	default:
	}
	w.checkEnum(s, n)
	w.checkAlternatives(s, n)
	w.isAdvisory = wasAdvisory
}

func (w *walker) isAcceptedKind(s *Schema, kind manifest.Kind) bool {
	switch s.Type {
	case "string":
		return kind == manifest.String || w.decoder == GoYAML && kind < manifest.List
	case "object":
		return kind == manifest.Map
	case "array":
		return kind == manifest.List
	case "integer":
		return kind == manifest.Int
	case "number":
		return kind == manifest.Int || kind == manifest.Float
	case "boolean":
		return kind == manifest.Bool
	}
	return !s.IntOrString || kind == manifest.Int || kind == manifest.String
}

var typeNames = map[string]string{
	"string": "a string", "object": "a map", "array": "a list", "integer": "an integer", "number": "a number",
	"boolean": "true or false", "": "an integer or a string",
}

func (w *walker) reportWrongType(s *Schema, n manifest.Node) {
	v := w.reportViolation(WrongType, n, "%s must be %s, but is %s", DescribeNode(n), typeNames[s.Type], n.GetKind())
	switch rawText := n.GetRawText(); {
	case n.GetKind() == manifest.Null:
		v.Message += "; give it a value or remove it"
	case s.Type == "string" && n.IsScalar():
		v.Message += "; put it in quotes"
		if !strings.HasPrefix(rawText, "*") {
			v.Fix = finding.NewFix("Quote the value", manifest.SetValue(n, manifest.NewString(rawText)))
		}
	case s.Type == "string" && strings.ContainsAny(rawText[:1], "[{"):
		v.Message += "; put it in single quotes"
	case s.Type == "array" && n.IsScalar():
		v.Message += "; put it in [ ]"
	case n.GetKind() == manifest.String && s.Type != "object":
		v.Message += fmt.Sprintf(", %q; write it without quotes or units", n)
	}
}

func (w *walker) walkMap(s *Schema, n manifest.Node) {
	count := 0
	for field := range n.IterateFields() {
		child := s.Properties[field.GetKey()]
		if child == nil && w.decoder != APIServer {
			_, child = s.FindProperty(field.GetKey())
		}
		if child == nil {
			child = s.AdditionalProperties
		}
		switch {
		case child == nil && !s.AllowUnknownFields && w.parentSchema == nil:
			w.reportUnknownField(s, field)
		case child != nil && field.GetKind() == manifest.Null && !child.Nullable && !child.Default.IsPresent():
			if child == s.AdditionalProperties && w.decoder == APIServer {
				w.reportViolation(Suspicious, field,
					`%s has no value, so the API server drops it; write "" for an empty one`, DescribeNode(field))
			}
			continue
		case child != nil:
			w.walkNode(child, field)
		}
		count++
	}
	if w.decoder != APIServer {
		return
	}
	for _, name := range s.Required {
		field, child := n.Get(name), s.Properties[name]
		if w.parentSchema != nil {
			child = w.parentSchema.Properties[name]
		}
		if !field.IsPresent() &&
			(child == nil || !child.Default.IsPresent() && (!child.Nullable || field.GetKind() == manifest.Absent)) {
			w.reportViolation(MissingField, field, "%s is required in %s", name, DescribeNode(n))
		}
	}
	if s.Count != (Range{}) {
		for name, child := range s.Properties {
			if child.Default.IsPresent() && n.Get(name).GetKind() == manifest.Absent {
				count++
			}
		}
		w.checkCount(s, n, count, "fields")
	}
}

func (w *walker) walkKeys(s *Schema, n manifest.Node) {
	for item := range n.IterateItems() {
		if s.Items != nil {
			w.walkKeys(s.Items, item)
		}
	}
	for field := range n.IterateFields() {
		if child := s.Properties[field.GetKey()]; child != nil {
			w.walkKeys(child, field)
		} else if s.Type == "object" && s.AdditionalProperties == nil && !s.AllowUnknownFields {
			w.reportUnknownField(s, field)
		}
	}
}

func (w *walker) reportUnknownField(s *Schema, n manifest.Node) {
	key := n.GetDisplayKey()
	v := w.reportViolation(UnknownField, n, "%s has no field %q", DescribeNode(n.GetParent()), key)
	if strings.HasPrefix(key, "\u00a0") {
		v.Message += "; its indent contains a non-breaking space, so replace that with a plain space"
		return
	}
	if advice, isRemoved := s.RemovedFields[key]; isRemoved {
		v.Message += "; " + advice
		return
	}
	if parent := n.GetParent(); !parent.IsSameNode(w.absentFieldsMap) {
		w.absentFieldsMap = parent
		w.absentFields = slices.DeleteFunc(s.ListPropertyNames(), func(name string) bool {
			return parent.Get(name).GetKind() != manifest.Absent
		})
	}
	if match := suggest.FindNearestMatch(key, w.absentFields); match.Name != "" {
		v.Message += match.FormatHint() + suggest.FormatUnitHint(key, match.Name)
		isCertain := match.IsCertain && suggest.IsMisspelling(key, match.Name)
		if isCertain && len(s.Properties[match.Name].ValidateNode(n, w.decoder)) == 0 {
			v.Fix = finding.NewFix("Rename the key to "+match.Name, manifest.RenameKey(n, match.Name))
		}
		return
	}
	for _, name := range s.ListPropertyNames() {
		nested := s.Properties[name]
		if nested.Items != nil {
			nested = nested.Items
		}
		if nested.Properties[key] != nil && name != "status" {
			v.Message += fmt.Sprintf("; it belongs inside %s, so check its indentation", name)
			return
		}
	}
}
