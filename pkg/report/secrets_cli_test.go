package report_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubectl-vzone/vzone/internal/testenv"
)

func TestOutput_HidesSecretsInMalformedInput(t *testing.T) {
	t.Parallel()
	env := testenv.New(t, nil)
	env.WriteSecretTypos()
	assertCommandsHideSecrets(env)
}

func TestOutput_HidesSecretsInPublicFields(t *testing.T) {
	t.Parallel()
	env := testenv.New(t, nil)
	env.WriteSecretsInPublicFields()
	assertCommandsHideSecrets(env)
}

// assertCommandsHideSecrets runs every command, in every format, on the directories old and new.
func assertCommandsHideSecrets(env *testenv.Env) {
	commands := []string{"upconvert new --diff --credentials", "upconvert new --check", "labels pods new --diff"}
	for command, formats := range map[string]string{
		"lint new":                   "text json sarif junit github",
		"diff old new":               "text json markdown",
		"diff new old":               "text",
		"zones new":                  "tree table json mermaid yaml",
		"tags check old new --trace": "text",
	} {
		for format := range strings.FieldsSeq(formats) {
			commands = append(commands, command+" -o "+format)
		}
	}
	for _, command := range append(commands, "lint new --fix", "lint new --write-baseline known") {
		env.AssertNoSecret(command, env.RunPlugin(strings.Fields(command)...))
	}
	env.AssertNoSecret("baseline", testenv.Outcome{Stdout: env.ReadFile("known")})
}

func TestOutput_KeepsPublicText(t *testing.T) {
	t.Parallel()
	installConfig := testenv.ReadBareInstallConfig(t)
	env := testenv.New(t, testenv.Files{
		"old/in.yaml": installConfig,
		"new/in.yaml": installConfig + "    clusterOSImage: https://m.example.com/a.ova?sha256=ab12&sig=x\n" +
			"    folder: 'a #1'\n",
		"typo.yaml": installConfig + "    vcenters: [{password: a, datacentres: [dc1]}, {password: a,port: x}]\n",
	})
	assert.Contains(t, env.RunPlugin("diff", "old", "new").Stdout,
		"https://m.example.com/a.ova?sha256=ab12&sig=(hidden)")
	assert.Contains(t, env.RunPlugin("upconvert", "--diff", "new").Stdout, "folder: 'a #1'")
	output := env.RunPlugin("lint", "typo.yaml").Stdout
	assert.Contains(t, output, `has no field "datacentres"`)
	assert.Contains(t, output, "port must be an integer")
}
