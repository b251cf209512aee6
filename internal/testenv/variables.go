package testenv

import (
	"slices"
	"strings"
)

// GetVariable returns the last value of name in e.Variables, or "".
func (e *Env) GetVariable(name string) string {
	for _, variable := range slices.Backward(e.Variables) {
		if value, found := strings.CutPrefix(variable, name+"="); found {
			return value
		}
	}
	return ""
}
