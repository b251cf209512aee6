package testenv

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kubectl-vzone/vzone/pkg/kinds/hive"
)

// SecretMarker is the value of every secret in the fixtures. No output may contain it.
const SecretMarker = "Zq7marker"

// listSecretDocuments returns a document for each location of a secret, with SecretMarker as the value.
func listSecretDocuments(t *testing.T) []string {
	encodeBase64 := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
	readSample := func(family string) string { return ReadProjectFile(t, "pkg/kinds/"+family+"/sample.yaml") }
	installConfig := regexp.MustCompile(`(?m)^pullSecret:.*\n`).ReplaceAllString(readSample("installconfig"), "") +
		`pullSecret: '{"auths": {"r.example.com": {"auth": "example-password"}}}'
sshKey: example-password
proxy:
  httpProxy: http://me:example-password@proxy.example.com
  httpsProxy: me:example-password@proxy.example.com
`
	insertMarker := func(text string) string { return strings.ReplaceAll(text, "example-password", SecretMarker) }
	const secretFormat = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: %s\n  namespace: prod\n%s"
	return strings.Split(insertMarker(strings.Join([]string{
		ReplaceText(t, hive.Sample, `password: ""`, "password: example-password", "  provisioning:\n",
			"  provisioning:\n    installerEnv:\n    - name: TOKEN\n      value: example-password\n"),
		installConfig, ReadProjectFile(t, "examples/fleet/edge/install-config.yaml"),
		ReadProjectFile(t, "examples/fleet/edge/secrets.yaml"), readSample("openshift"),
		ReplaceText(t, readSample("kubermatic"),
			"password:\n              secretKeyRef: {namespace: kube-system, name: vsphere, key: password}",
			"password: example-password"),
		ReplaceText(t, readSample("kubermatic"), "secretKeyRef: {namespace: kube-system, name: vsphere, key: password}",
			"value: example-password", "https://", "https://me:example-password@"),
		fmt.Sprintf(secretFormat, "prod-install-config",
			"data:\n  install-config.yaml: "+encodeBase64(insertMarker(installConfig))+"\n"),
		fmt.Sprintf(secretFormat, "prod-creds",
			"data:\n  username: aGl2ZQ==\n  password: "+encodeBase64(SecretMarker)+"\n  other: example-password\n"),
		fmt.Sprintf(secretFormat, "applied",
			`  annotations: {kubectl.kubernetes.io/last-applied-configuration: `+
				`'{"stringData": {"a": "example-password"}}'}`+"\n"),
	}, "---\n")), "---\n")
}

// typos are typing errors in one line, as a regular expression and its replacement.
var typos = [][2]string{
	{`^`, " "}, {`^`, "  "}, {`^ `, ""}, {`^  `, ""}, {`^ +`, ""}, {`^ +`, "\t"}, {`\n`, " "}, {`(?s).*`, ""},
	{`(?s).*`, "$0$0"}, {`^ *`, "$0- "},
	{`: `, ":"}, {`: `, " "}, {`: `, " = "}, {`: `, `: "`}, {`: `, ": *"}, {`: `, ": &"}, {`: `, ": !"},
	{`: `, ": !!int "}, {`: `, ": @"}, {`: `, ": #"}, {`: (.+)`, ": a, $1"}, {`: `, ":\u00a0"},
	{`: (.+)`, ": [$1]"}, {`: (.+)`, ": {$1}"}, {`: (.+)`, ": {{ $1 }}"}, {`: (.+)`, ": \u201c$1\u201d"},
	{`: (.+)`, ": $1: x"}, {`: (.+)`, ": a #$1"}, {`: (.+)`, ": 12"},
	{`\w:`, ":"}, {`(\w+):`, "${1}s:"}, {`}`, ""}, {`, `, " "}, {`\|`, ""}, {`\|`, ">"}, {`'`, ""},
}

// WriteSecretTypos writes documents with secrets to the directory old, and each with one typo to the directory new.
func (e *Env) WriteSecretTypos() {
	e.Helper()
	random := rand.New(rand.NewPCG(6, 1))
	documents := listSecretDocuments(e.T)
	for i, document := range documents {
		lines := strings.SplitAfter(document, "\n")
		for lineIndex, line := range lines {
			for j, typo := range typos {
				isNearSecret := strings.Contains(
					strings.Join(lines[max(0, lineIndex-1):min(len(lines), lineIndex+2)], ""), SecretMarker,
				)
				mutatedLine := regexp.MustCompile(typo[0]).ReplaceAllString(line, typo[1])
				if mutatedLine != line && strings.Contains(document, SecretMarker) &&
					(isNearSecret || random.IntN(25) == 0) {
					name := fmt.Sprintf("%d-%d-%d/in.yaml", i, lineIndex, j)
					e.WriteFiles(Files{
						"old/" + name: strings.ReplaceAll(document, SecretMarker, SecretMarker+"0"),
						"new/" + name: strings.Join(lines[:lineIndex], "") + mutatedLine +
							strings.Join(lines[lineIndex+1:], ""),
					})
				}
			}
		}
	}
	e.WriteFiles(Files{"old/all.yaml": "", "new/all.yaml": strings.Join(documents, "---\n")})
}

// WriteSecretsInPublicFields writes the directories old and new. In new, fields that are not secret contain secrets.
func (e *Env) WriteSecretsInPublicFields() {
	e.Helper()
	installConfig := ReadBareInstallConfig(e.T)
	privateKey := "-----BEGIN EC PRIVATE KEY-----\nMARKER\n-----END EC PRIVATE KEY-----\n"
	var pairs [][2]string
	for _, suffix := range []string{
		"    clusterOSImage: https://MARKER@mirror.example.com/a.ova\n",
		"    clusterOSImage: https://:MARKER@mirror.example.com/a.ova\n",
		"    clusterOSImage: https://MARKER/x@mirror.example.com/a.ova\n",
		"    clusterOSImage: https://mirror.example.com/a.ova?sha256=ab&sig=MARKER\n",
		"    clusterOSImage: https://mirror.example.com/a.ova?MARKER\n",
		"    clusterOSImage: mirror.example.com/a.ova?sig=MARKER\n",
		"    diskType: \"https://MARKER\\\n      @mirror.example.com\"\n",
		"    vcenters: [{server: vc1.example.com, password: a,MARKER: c, datacenters: [dc1]}]\n",
		"    vcenters: [{server: vc1.example.com, password: a, MARKER: c}]\n",
		"    vcenters: [{server: vc1.example.com, password: a,b: MARKER,MARKER: d}]\n",
		"    # MARKER\n", "    diskType: thin # MARKER\n", "    pass: MARKER\n", "    key: MARKER\n",
		"pull_secret: MARKER\n", "other:\n  name: MARKER\n", "---\n# MARKER\n",
		"additionalTrustBundle: |\n  " + strings.ReplaceAll(privateKey, "\n", "\n  ") + "\n",
		"additionalTrustBundle: |\n" + privateKey,
	} {
		pairs = append(pairs, [2]string{installConfig, installConfig + suffix})
		pairs = append(pairs, [2]string{WrapInSecret(installConfig), WrapInSecret(installConfig + suffix)})
	}
	for _, suffix := range []string{
		"      customVMXKeys: {guestinfo.userdata: MARKER}\n",
		"      customVMXKeys:\n        guestInfo.ignition.config.data: MARKER\n",
		"      customVMXKeys: guestinfo.userdata=MARKER\n",
		"      thumbprint: " + strconv.Quote(privateKey) + "\n",
		"      credential: MARKER\n",
	} {
		pairs = append(pairs, [2]string{MachineTemplate, MachineTemplate + suffix})
	}
	for _, oldAndNew := range [][]string{
		{"stringData:\n", "stringData: {password: a,MARKER: c}\ntype:\n"},
		{"vcenters:\n", "vcenters:\n        - {server: vc9.example.com, password: a,MARKER: c, datacenters: [dc9]}\n"},
	} {
		pairs = append(pairs, [2]string{hive.Sample, ReplaceText(e.T, hive.Sample, oldAndNew...)})
	}

	for i, pair := range pairs {
		for side, text := range map[string]string{
			"old": pair[0],
			"new": strings.ReplaceAll(pair[1], "MARKER", SecretMarker),
		} {
			e.WriteFiles(Files{fmt.Sprintf("%s/%d/in.yaml", side, i): text})
			if strings.Contains(text, "\nkind: ") {
				directory := fmt.Sprintf("%s/built-%d/", side, i)
				e.WriteFiles(Files{
					directory + "in.yaml":            text,
					directory + "kustomization.yaml": "resources: [in.yaml]\n",
				})
			}
		}
	}
	for i, entry := range []string{"files: [password=%s]", "envs: [TOKEN=%s]", "env: a=%s", "files: [%s==]"} {
		directory := fmt.Sprintf("new/generator-%d/", i)
		e.WriteFiles(Files{
			directory + "in.yaml": MachineTemplate,
			directory + "kustomization.yaml": "resources: [in.yaml]\nsecretGenerator:\n- name: x\n  " +
				fmt.Sprintf(entry, SecretMarker) + "\n",
		})
	}
}

var secretPattern = regexp.MustCompile(
	`(?i)` + SecretMarker + "|" + base64.StdEncoding.EncodeToString([]byte(SecretMarker)),
)

// AssertNoSecret requires that command could run, and asserts that its outcome has no SecretMarker, plain or in base64.
func (e *Env) AssertNoSecret(command string, outcome Outcome) {
	e.Helper()
	require.Less(e, outcome.Status, 2, "%s: %s", command, outcome.Stderr)
	text := outcome.Stdout + outcome.Stderr
	for _, match := range secretPattern.FindAllStringIndex(text, 8) {
		e.Errorf("%s: %s", command, text[max(0, match[0]-300):match[1]])
	}
}
