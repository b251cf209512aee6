package rules_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubectl-vzone/vzone/internal/testenv"
	"github.com/kubectl-vzone/vzone/pkg/kinds/hive"
	"github.com/kubectl-vzone/vzone/pkg/kinds/installconfig"
	"github.com/kubectl-vzone/vzone/pkg/kinds/openshift"
)

// upstreamCase replaces oldText with newText in a sample. expected is "SEVERITY RULE" for each error and warning.
type upstreamCase struct{ oldText, newText, expected string }

func assertFindings(t *testing.T, sample string, cases []upstreamCase) {
	t.Helper()
	for _, c := range cases {
		env := testenv.New(t, testenv.Files{"a.yaml": testenv.ReplaceText(t, sample, c.oldText, c.newText)})
		var findings []string
		for _, f := range env.ReadReport("lint").Findings {
			if f.Severity != "info" {
				findings = append(findings, f.Severity+" "+f.Rule)
				assert.False(t, f.Severity == "warning" && strings.Contains(f.Message, "so the installer rejects"), f.Message)
			}
		}
		assert.Equal(t, c.expected, strings.Join(findings, ", "), c.newText)
	}
}

func TestInstallConfig_AgreesWithInstaller(t *testing.T) {
	t.Parallel()
	const (
		top     = "baseDomain: example.com"
		plugin  = "networkType: OVNKubernetes"
		keyData = " AAAAC3NzaC1lZDI1NTE5AAAAIEyKLFxxGB5CjWTM/JTjmsOe2i1vLb1uP/i64KxlFNYm"
		preview = top + "\nfeatureSet: TechPreviewNoUpgrade"
	)
	cases := []upstreamCase{
		{top, top + "\nsshKey: ssh-rsa" + keyData, "warning key-material-invalid"},
		{top, top + "\nsshKey: \"ssh-ed25519" + keyData + "\\n \\n\"", "error key-material-invalid"},
		{top, top + "\ncpuPartitioningMode: All", "warning doubtful-value"},
		{top, top + "\nfeatureSet: OKD", "error invalid-value"},
		{top, top + "\ncapabilities: {}", "error capability-unknown"},
		{
			top, top + "\ncapabilities: {baselineCapabilitySet: vCurrent, additionalEnabledCapabilities: [console]}",
			"error capability-unknown",
		},
		{top, top + "\nproxy: {httpsProxy: 'http://10.128.0.1'}", "error proxy-invalid"},
		{top, top + "\nproxy: {httpsProxy: 'http://192.0.2.5', noProxy: ..example.com}", "error proxy-invalid"},
		{top, top + "\nproxy: {httpsProxy: 'http://192.0.2.5', noProxy: \".example.com\\n\"}", ""},
		{top, preview + "\npki: {}", "error pki-invalid"},
		{top, preview + "\npki: {signerCertificates: {key: {algorithm: ECDSA, ecdsa: {curve: P256}}}}", ""},
		{top, preview + "\npki: {signerCertificates: {key: {algorithm: ECDSA, ecdsa: {curve: P256}, rsa: {}}}}", "error pki-invalid"},
		{plugin, plugin + "\n  clusterNetwork: [{hostPrefix: 23}]", "warning network-invalid"},
		{plugin, plugin + "\n  clusterNetwork: [{cidr: 10.128.0.0/014, hostPrefix: 33}]", "warning network-invalid"},
		{plugin, plugin + "\n  serviceNetwork: ['fd02::/112', 'fd03::/112']", "warning network-invalid"},
		{plugin, plugin + "\n  clusterNetwork: [null]\n  ovnKubernetesConfig: {ipv4: {internalJoinSubnet: 100.65.0.0/16}}",
			"warning network-invalid"},
		{plugin, plugin + "\n  machineCIDR: none", "warning install-config-deprecated, error network-invalid"},
		{plugin, plugin + "\n  ovnKubernetesConfig: {ipv4: {internalJoinSubnet: 100.65.0.0/22}}", ""},
		{plugin, plugin + "\n  ovnKubernetesConfig: {ipv4: {internalJoinSubnet: 100.65.0.0/23}}", "error network-overlap"},
		{"  replicas: 3", "  replicas: 4", ""},
		{"  replicas: 3", "  platform: {aws: {}}", "error setting-unsupported"},
		{"  replicas: 2", "  architecture: arm64", "error installer-pool-invalid"},
		{"/dc1/host/cluster-a", "/dc1/host/", "error domain-path-invalid"},
		{"datacenters: [dc1]", "datacenters: [dc1]\n      port: 0", "warning vcenter-doubtful"},
		{
			"    vcenters:\n", "    vcenters:\n    - {server: '2001:db8::5', user: a, password: b, datacenters: [dc1]}\n",
			"error vcenter-invalid",
		},
		{"    vcenters:\n", "    clusterOSImage: rhcos.ova\n    vcenters:\n", "warning os-image-invalid"},
		{"    vcenters:\n", "    hosts: null\n    vcenters:\n", ""},
		{`{"auth": `, `{"Auth": `, "error pull-secret-invalid"},
	}
	for name, isValid := range map[string]bool{
		"a.example.com": true, "localhost:5000": true, "192.0.2.5:5000/ocp/release": true, "docker.io/library/a": true,
		"a.example.com/A": false, "a.example.com/b/": false, "a.example.com//b": false, "*.example.com": false,
		"ocp/release": false, "docker.io/a": false,
	} {
		c := upstreamCase{top, top + "\nimageDigestSources: [{source: '" + name + "'}]", "error mirrors-invalid"}
		if isValid {
			c.expected = ""
		}
		cases = append(cases, c)
	}
	assertFindings(t, installconfig.Sample, cases)
}

func TestCustomResources_AgreeWithUpstream(t *testing.T) {
	t.Parallel()
	assertFindings(t, openshift.Sample, []upstreamCase{
		{"networkName: net-a", "networkName: 010", "warning doubtful-value"},
		{"replicas: 2", "replicas: 2147483648", "error wrong-type"},
		{"[192.0.2.11]", "['::ffff:192.0.2.11']", "error infrastructure-invalid"},
	})
	withoutConfig := strings.Join(strings.SplitAfter(hive.Sample, "---\n")[:2], "")
	withoutConfig = testenv.ReplaceText(t, withoutConfig, "east-b\n          server: vc1", "east-b\n          server: vc2")
	assertFindings(t, withoutConfig, []upstreamCase{
		{"zones: [fd-a, fd-b]", "zones: [fd-a]", "warning domain-server-unlisted"},
		{"zones: [fd-a, fd-b]", "zones: []", "error domain-server-unlisted"},
	})
}

func TestDiff_SkipsCreateOnlyChecksInUpdate(t *testing.T) {
	t.Parallel()
	invalid := testenv.ReplaceText(t, hive.Sample, "  clusterName: prod\n",
		"  clusterName: prod\n  certificateBundles: [{name: apps, certificateSecretRef: {}}]\n")
	env := testenv.New(t, testenv.Files{"empty/README": "", "old/a.yaml": hive.Sample, "new/a.yaml": invalid})
	assert.Empty(t, env.ReadReport("diff", "old", "new").FilterByRule("hive-ingress-invalid"))
	assert.Len(t, env.ReadReport("diff", "empty", "new").FilterByRule("hive-ingress-invalid"), 1)
}

func TestLint_ReportsNonBreakingSpaceOnItsLine(t *testing.T) {
	t.Parallel()
	lines := strings.SplitAfter(strings.SplitAfter(hive.Sample, "---\n")[0], "\n")
	for i, line := range lines {
		if !strings.HasPrefix(line, "  ") {
			continue
		}
		for _, indent := range []string{"\u00a0 ", " \u00a0", "\u00a0\u00a0"} {
			text := strings.Join(lines[:i], "") + indent + line[2:] + strings.Join(lines[i+1:], "")
			var reportedLines []int
			for _, f := range testenv.New(t, testenv.Files{"a.yaml": text}).ReadReport("lint").Findings {
				if strings.Contains(f.Message, "non-breaking") {
					reportedLines = append(reportedLines, f.Line)
				}
			}
			require.Equal(t, []int{i + 1}, reportedLines, "%q", indent+line[2:])
		}
	}
}
