package model

// These interfaces are found by type assertion, so a missing method would otherwise disable checks silently.
var (
	_ Container  = (*Secret)(nil)
	_ Normalizer = (*Secret)(nil)
)
