package schema

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"k8s.io/kube-openapi/pkg/validation/strfmt"

	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/internal/suggest"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
)

func (r Range) hasValue(value float64) bool {
	return (r.Min == nil || value > *r.Min || value == *r.Min && !r.ExclusiveMin) &&
		(r.Max == nil || value < *r.Max || value == *r.Max && !r.ExclusiveMax)
}

// String describes the range in words, or returns "" if it is unbounded.
func (r Range) String() string {
	formatNumber := func(value *float64) string { return strconv.FormatFloat(*value, 'f', -1, 64) }
	if r.Min != nil && r.Max != nil && !r.ExclusiveMin && !r.ExclusiveMax {
		return formatNumber(r.Min) + " to " + formatNumber(r.Max)
	}
	var bounds []string
	if r.Min != nil {
		relation := "at least "
		if r.ExclusiveMin {
			relation = "more than "
		}
		bounds = append(bounds, relation+formatNumber(r.Min))
	}
	if r.Max != nil {
		relation := "at most "
		if r.ExclusiveMax {
			relation = "less than "
		}
		bounds = append(bounds, relation+formatNumber(r.Max))
	}
	return strings.Join(bounds, " and ")
}

func (w *walker) checkCount(s *Schema, n manifest.Node, count int, noun string) {
	if !s.Count.hasValue(float64(count)) {
		w.reportViolation(InvalidValue, n, "the number of %s in %s must be %s, but is %d", noun, DescribeNode(n),
			s.Count, count)
	}
}

// MissingTemplateValue is what a Go template prints for an unset variable. It is output, not a placeholder.
const MissingTemplateValue = "<no value>"

func (w *walker) checkString(s *Schema, n manifest.Node) {
	text := n.GetText()
	switch {
	case s.Length != (Range{}) && !s.Length.hasValue(float64(utf8.RuneCountInString(text))):
		if text == "" {
			w.reportViolation(InvalidValue, n, "%s may not be empty", DescribeNode(n))
		} else {
			w.reportViolation(InvalidValue, n, "%s must be %s characters long", DescribeNode(n), s.Length)
		}
	case s.Pattern != "" && !s.isPatternMatch(text):
		if s.PatternDescription != "" {
			w.reportViolation(InvalidValue, n, "%s %q must be %s", DescribeNode(n), n, s.PatternDescription)
		} else {
			w.reportViolation(InvalidValue, n, "%s %q must match %s", DescribeNode(n), n, s.Pattern)
		}
	case s.Format != "" && strfmt.Default.ContainsName(s.Format) && !strfmt.Default.Validates(s.Format, text):
		if s.PatternDescription != "" {
			w.reportViolation(InvalidValue, n, "%s %q must be %s", DescribeNode(n), n, s.PatternDescription)
		} else {
			w.reportViolation(InvalidValue, n, "%s %q must have the format %s", DescribeNode(n), n, s.Format)
		}
	case strings.Contains(text, MissingTemplateValue):
		w.reportViolation(Suspicious, n, "%s contains %s, which a Go template prints for a variable that is not set",
			DescribeNode(n), MissingTemplateValue)
	}
}

func (l *Limits) isPatternMatch(text string) bool {
	pattern, err := l.compilePattern()
	return err == nil && pattern.MatchString(text)
}

func (w *walker) checkNumber(s *Schema, n manifest.Node) {
	value := n.GetFloat()
	switch {
	case !s.Number.hasValue(value):
		w.reportViolation(InvalidValue, n, "%s must be %s, but is %s", DescribeNode(n), s.Number, n)
	case s.MultipleOf != 0 && math.Abs(math.Remainder(value, s.MultipleOf)) > 1e-9:
		w.reportViolation(InvalidValue, n, "%s must be a multiple of %v", DescribeNode(n), s.MultipleOf)
	case s.Format == "int32" && (value > math.MaxInt32 || value < math.MinInt32):
		w.reportViolation(WrongType, n, "%s does not fit in 32 bits", DescribeNode(n))
	}
}

func (w *walker) checkEnum(s *Schema, n manifest.Node) {
	if len(s.Enum) == 0 || w.decoder != APIServer && n.IsEmpty() {
		return
	}
	for _, allowed := range s.Enum {
		if allowed.GetKind() == n.GetKind() && allowed.GetText() == n.GetText() &&
			(n.IsScalar() || allowed.ToValue().Equal(n.ToValue())) {
			return
		}
	}
	var names []string
	for _, allowed := range s.Enum {
		if !allowed.IsEmpty() {
			names = append(names, allowed.GetText())
		}
	}
	hint := suggest.FormatChoices(n.GetDisplayText(), names)
	v := w.reportViolation(InvalidValue, n, "%s %q is not allowed%s", DescribeNode(n), n, hint)
	i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, n.GetText()) })
	if i >= 0 && v.Class == InvalidValue {
		v.Fix = finding.NewFix("Write "+names[i], manifest.SetValue(n, manifest.NewString(names[i])))
	}
}

func (w *walker) checkUnique(s *Schema, list manifest.Node) {
	if !s.Unique || list.Len() < 2 {
		return
	}
	seen := make(map[string]bool, list.Len())
	for item := range list.IterateItems() {
		identity := item.ToValue()
		identityName := "value"
		if len(s.ListKeys) > 0 {
			identity = manifest.NewList()
			identityName = strings.Join(s.ListKeys, " and ")
			for _, key := range s.ListKeys {
				value := item.Get(key).ApplyFallback(s.Items.GetChild(key).getDefault())
				identity.AddChildren(manifest.NewString(value.GetText()))
			}
		}
		text := fmt.Sprintf("%#v", identity.ToUnstructured())
		if seen[text] {
			w.reportViolation(InvalidValue, item, "an earlier item of %s has the same %s", DescribeNode(list),
				identityName)
		}
		seen[text] = true
	}
}

func (s *Schema) getDefault() manifest.Node {
	if s == nil {
		return manifest.Node{}
	}
	return s.Default
}

func (w *walker) checkAlternatives(s *Schema, n manifest.Node) {
	if len(s.AllOf)+len(s.AnyOf)+len(s.OneOf) == 0 && s.Not == nil {
		return
	}
	validateAlternative := func(alternative *Schema) []Violation {
		nested := walker{decoder: w.decoder, parentSchema: s}
		nested.walkNode(alternative, n)
		return slices.DeleteFunc(nested.violations, func(v Violation) bool { return v.Class == Suspicious })
	}
	countMatches := func(schemas []*Schema) (count int) {
		for _, alternative := range schemas {
			if len(validateAlternative(alternative)) == 0 {
				count++
			}
		}
		return count
	}
	for _, alternative := range s.AllOf {
		w.violations = append(w.violations, validateAlternative(alternative)...)
	}
	switch {
	case len(s.AnyOf) > 0 && countMatches(s.AnyOf) == 0 && s.PatternDescription != "":
		w.reportViolation(InvalidValue, n, "%s %q must be %s", DescribeNode(n), n, s.PatternDescription)
	case len(s.AnyOf) > 0 && countMatches(s.AnyOf) == 0:
		w.reportViolation(InvalidValue, n, "%s matches none of the forms that its schema allows", DescribeNode(n))
	case len(s.OneOf) > 0 && countMatches(s.OneOf) != 1:
		w.reportViolation(InvalidValue, n, "%s must match exactly one of the forms that its schema allows",
			DescribeNode(n))
	case s.Not != nil && len(validateAlternative(s.Not)) == 0:
		w.reportViolation(InvalidValue, n, "%s has a form that its schema forbids", DescribeNode(n))
	}
}
