package bot

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/codehost"
	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/report"
	"github.com/kubectl-vzone/vzone/pkg/rule"
)

const (
	// NewLabelPrefix starts a label that names an object or namespace which does not exist yet.
	NewLabelPrefix = "vzone-new:"
	// DestroyLabelPrefix starts a label that names a cluster which is to be destroyed.
	DestroyLabelPrefix = "vzone-destroy:"
)

// IsWaiverLabel reports whether label can affect a review.
func IsWaiverLabel(label string) bool {
	return strings.HasPrefix(label, NewLabelPrefix) || strings.HasPrefix(label, DestroyLabelPrefix)
}

// listWaiverLabels returns those of labels that can affect a review, sorted.
func listWaiverLabels(labels []string) []string {
	return slices.DeleteFunc(slices.Sorted(slices.Values(labels)), func(label string) bool { return !IsWaiverLabel(label) })
}

// Labels are the labels of a change request.
type Labels struct {
	Names []string
	// verifyLabel returns who set label, or why it does not count. If it is nil, every label counts.
	verifyLabel func(label string) (setBy string, err error)
}

// labelVerifier checks who set the labels of one change request.
type labelVerifier struct {
	repository codehost.Repository
	number     int
	setters    map[string]string
	// requestErr has the failed requests, after which a label may count in a later review.
	requestErr error
}

func (v *labelVerifier) verifyLabel(ctx context.Context, label string) (setBy string, err error) {
	setBy, hasAccess, err := v.findSetter(ctx, label)
	if err != nil {
		if !errors.Is(err, errors.ErrUnsupported) {
			v.requestErr = errors.Join(v.requestErr, fmt.Errorf("cannot verify the label %q: %w", label, err))
		}
		return "", fmt.Errorf("who set it cannot be verified: %s", report.FormatCodeSpan(err.Error()))
	}
	if !hasAccess {
		return "", fmt.Errorf("%s, who set it, has no write access", report.FormatCodeSpan(setBy))
	}
	return setBy, nil
}

func (v *labelVerifier) findSetter(ctx context.Context, label string) (setBy string, hasAccess bool, err error) {
	if v.setters == nil {
		setters, err := v.repository.GetLabelSetters(ctx, v.number)
		if err != nil {
			return "", false, err
		}
		v.setters = setters
	}
	setBy = v.setters[label]
	if setBy == "" {
		return "", false, errors.New("no event adds it; remove the label and add it again")
	}
	hasAccess, err = v.repository.HasWriteAccess(ctx, setBy)
	return setBy, hasAccess, err
}

// waiverMatcher decides which findings of one comment a label waives.
type waiverMatcher struct {
	comment       *report.Comment
	isDestruction func(*finding.Finding) bool
	// isAmbiguousName has the names of destroyed objects that occur in several namespaces.
	isAmbiguousName map[string]bool
}

func newWaiverMatcher(comment *report.Comment) waiverMatcher {
	m := waiverMatcher{comment, comment.NewDestructionFilter(), map[string]bool{}}
	namespacesByName := map[string]string{}
	for _, f := range comment.Findings {
		if !m.isDestruction(f) {
			continue
		}
		if namespace, isSeen := namespacesByName[f.Subject.Name]; isSeen && namespace != f.Subject.Namespace {
			m.isAmbiguousName[f.Subject.Name] = true
		}
		namespacesByName[f.Subject.Name] = f.Subject.Namespace
	}
	return m
}

// getShortestName returns the shortest name that identifies subject among the destroyed objects.
func (m waiverMatcher) getShortestName(subject finding.Subject) string {
	if m.isAmbiguousName[subject.Name] {
		return subject.Namespace + "/" + subject.Name
	}
	return subject.Name
}

// isChangeFinding reports whether f applies only to an object that already exists.
func (m waiverMatcher) isChangeFinding(f *finding.Finding) bool {
	return !f.IsUnchecked && m.comment.Catalog.FindRule(f.Rule).GetPhase() == rule.PhaseDiff
}

// newLabelFilter returns a predicate for the findings that label waives.
func (m waiverMatcher) newLabelFilter(label string) func(*finding.Finding) bool {
	_, name, _ := strings.Cut(label, ":")
	name = strings.TrimSpace(name)
	if strings.HasPrefix(label, DestroyLabelPrefix) {
		return m.newDestroyLabelFilter(name)
	}
	// Files do not show whether a cluster is installed, so this label waives no destruction at all.
	return func(f *finding.Finding) bool {
		isNamed := name != "" && (name == f.Subject.Name || name == f.Subject.Namespace)
		return isNamed && m.isChangeFinding(f) && !m.isDestruction(f)
	}
}

// newDestroyLabelFilter matches the destruction of the object name, and the deletion of the machines of its cluster.
func (m waiverMatcher) newDestroyLabelFilter(name string) func(*finding.Finding) bool {
	isNamed := func(s finding.Subject) bool { return name == m.getShortestName(s) || name == s.Namespace+"/"+s.Name }
	isNamedCluster := map[string]bool{}
	isDeletedMember := map[finding.Subject]bool{}
	for _, impact := range m.comment.Impacts { // sorted by effect, so that destructions come first
		switch {
		case impact.Effect == finding.EffectDestroy && impact.Cluster != "" && isNamed(impact.Subject):
			isNamedCluster[impact.Cluster] = true
		case impact.Effect == finding.EffectDelete && isNamedCluster[impact.Cluster]:
			isDeletedMember[impact.Subject] = true
		}
	}
	return func(f *finding.Finding) bool {
		if m.isDestruction(f) {
			return isNamed(f.Subject)
		}
		return isDeletedMember[f.Subject] && m.isChangeFinding(f)
	}
}

// applyWaivers moves the findings that labels waive to comment.Waivers. To each remaining destruction it adds the label
// that would accept it.
func applyWaivers(comment *report.Comment, labels Labels) {
	comment.SeparateSubjects()
	matcher := newWaiverMatcher(comment)
	for _, label := range listWaiverLabels(labels.Names) {
		isWaived := matcher.newLabelFilter(label)
		waiver := report.Waiver{Label: label}
		waiver.Findings = slices.DeleteFunc(slices.Clone(comment.Findings), func(f *finding.Finding) bool { return !isWaived(f) })
		if len(waiver.Findings) == 0 {
			continue
		}
		var err error
		if labels.verifyLabel != nil {
			waiver.SetBy, err = labels.verifyLabel(label)
		}
		if err != nil {
			notice := fmt.Sprintf("The label %s is ignored, because %s.", report.FormatCodeSpan(label), err)
			comment.Notices = append(comment.Notices, notice)
			continue
		}
		comment.Findings = slices.DeleteFunc(comment.Findings, isWaived)
		comment.Waivers = append(comment.Waivers, waiver)
	}
	for _, f := range comment.Findings {
		if matcher.isDestruction(f) {
			f.Message += fmt.Sprintf("; if the destruction is intended, add the label %q",
				DestroyLabelPrefix+matcher.getShortestName(f.Subject))
		}
	}
}
