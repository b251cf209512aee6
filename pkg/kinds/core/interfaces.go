package core

import "github.com/kubectl-vzone/vzone/pkg/model"

// These interfaces are found by type assertion, so a missing method would otherwise disable checks silently.
var (
	_ model.Patcher            = syncSet{}
	_ model.RetainingContainer = (*wrapper)(nil)
	_ model.Container          = (*wrapper)(nil)
	_ model.Normalizer         = (*wrapper)(nil)
	_ model.TemplateContainer  = (*wrapper)(nil)
)
