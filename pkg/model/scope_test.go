package model_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubectl-vzone/vzone/internal/testenv"
	"github.com/kubectl-vzone/vzone/pkg/kinds/capv"
	"github.com/kubectl-vzone/vzone/pkg/kinds/openshift"
)

func TestScope_SeparatesEqualNamesInOtherDirectories(t *testing.T) {
	t.Parallel()
	files := testenv.Files{}
	for i := range 5 {
		replacer := strings.NewReplacer("vc1.example.com", fmt.Sprintf("vc%d.example.com", i))
		files[fmt.Sprint("c", i, "/all.yaml")] = replacer.Replace(openshift.Sample + "---\n" + capv.Sample)
	}
	assert.Empty(t, testenv.New(t, files).ReadReport("lint").ListErrorsAndWarnings())
}
