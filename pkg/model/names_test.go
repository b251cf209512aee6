package model_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kubectl-vzone/vzone/pkg/model"
)

func TestNameValidation_MatchesKubernetes(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	fragments := []string{
		"a", "a", "z9", "Z", "-", "_", ".", "/", " ", "é", strings.Repeat("b", 31), strings.Repeat("c", 124),
	}
	for range 20000 {
		var text string
		for range random.IntN(6) {
			text += fragments[random.IntN(len(fragments))]
		}
		require.Equal(t, len(validation.IsDNS1123Label(text)) == 0, model.IsDNSLabel(text), text)
		require.Equal(t, len(validation.IsDNS1123Subdomain(text)) == 0, model.IsDNSName(text), text)
		require.Equal(t, len(content.IsLabelKey(text)) == 0, model.IsLabelKey(text), text)
		require.Equal(t, len(content.IsLabelValue(text)) == 0, model.IsLabelValue(text), text)
	}
}
