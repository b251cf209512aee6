package installconfig

import (
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"slices"
	"strings"

	"golang.org/x/crypto/ssh"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/rule"
	"github.com/kubectl-vzone/vzone/pkg/target"
)

func checkPullSecret(p *rule.Pass, c *Config) {
	secret := c.Root.Get("pullSecret")
	if c.IsManagedByHive() {
		return
	}
	if secret.IsEmpty() {
		p.ReportFinding(secret, "pullSecret is missing; the installer requires it, unless Hive or a script adds it").
			DowngradeToWarning()
		return
	}
	var parsed struct {
		Auths map[string]map[string]json.RawMessage
	}
	if json.Unmarshal([]byte(secret.GetText()), &parsed) != nil || len(parsed.Auths) == 0 {
		p.ReportFinding(secret, "pullSecret is not JSON with entries under auths"+RejectionSuffix)
		return
	}
	for _, credentials := range parsed.Auths {
		if credentials["auth"] == nil && credentials["credsStore"] == nil {
			p.ReportFinding(secret, "a registry in pullSecret has neither auth nor credsStore"+RejectionSuffix)
			return
		}
	}
}

func checkKeyMaterial(p *rule.Pass, c *Config) {
	if keys := c.Root.Get("sshKey"); !keys.IsEmpty() {
		checkSSHKeys(p, keys, c.Root.Get("fips").IsTrue())
	}
	bundle := c.Root.Get("additionalTrustBundle")
	if bundle.IsEmpty() {
		return
	}
	switch rest := skipCertificates(bundle.GetText()); {
	case rest == "":
	case strings.TrimSpace(rest) == "" && rest != bundle.GetText():
		p.ReportFinding(bundle, "an empty line follows the last certificate of additionalTrustBundle"+RejectionSuffix+
			"; remove it, or use a plain | scalar").HighlightKey()
	default:
		p.ReportFinding(bundle, "additionalTrustBundle is not a sequence of PEM certificates"+RejectionSuffix).
			HighlightKey()
	}
}

// skipCertificates returns the part of text after its leading PEM certificates.
func skipCertificates(text string) string {
	rest := []byte(text)
	for {
		block, remainder := pem.Decode(rest)
		if block == nil {
			return string(rest)
		}
		if _, err := x509.ParseCertificate(block.Bytes); err != nil {
			return string(rest)
		}
		rest = remainder
	}
}

func checkSSHKeys(p *rule.Pass, keys manifest.Node, isFIPS bool) {
	var firstKey ssh.PublicKey
	var hasInvalidLine, hasWrongLabel bool
	for line := range strings.SplitSeq(keys.GetText(), "\n") {
		key, isMislabeled := parsePublicKey(line)
		hasInvalidLine = hasInvalidLine || key == nil && line != ""
		hasWrongLabel = hasWrongLabel || isMislabeled
		if firstKey == nil {
			firstKey = key
		}
	}
	const invalidLine = "a line of sshKey is not an SSH public key"
	switch {
	case firstKey == nil && (isFIPS || hasInvalidLine):
		p.ReportFinding(keys, invalidLine+RejectionSuffix)
	case isFIPS && !slices.Contains(fipsKeyTypes, firstKey.Type()):
		p.ReportFinding(keys, "the first SSH key is of type %s, which FIPS does not allow"+RejectionSuffix+
			"; use an RSA or ECDSA key", firstKey.Type())
	case hasInvalidLine && !isFIPS: // with FIPS, the installer parses only the first key
		p.ReportRejection(NewRejection(target.SSHKeysByLine, "; remove comments and spaces too"), keys, invalidLine)
	case hasWrongLabel:
		p.ReportFinding(keys, "the type in front of an SSH key is not that of its data, "+
			"which passes validation and fails at login").DowngradeToWarning()
	}
}

var fipsKeyTypes = []string{ssh.KeyAlgoRSA, ssh.KeyAlgoECDSA256, ssh.KeyAlgoECDSA384, ssh.KeyAlgoECDSA521}

// parsePublicKey returns the key in a line of an authorized_keys file, or nil. The installer's release of the SSH
// library ignores the type in front of the key, and the linked one does not.
func parsePublicKey(line string) (key ssh.PublicKey, isMislabeled bool) {
	key, _, _, _, err := ssh.ParseAuthorizedKey([]byte(line))
	words := strings.Fields(line)
	if err == nil || len(words) < 2 || strings.HasPrefix(words[0], "#") {
		return key, false
	}
	data, err := base64.StdEncoding.DecodeString(words[1])
	if err != nil {
		return nil, false
	}
	key, err = ssh.ParsePublicKey(data)
	if err != nil {
		return nil, false
	}
	return key, true
}

func checkPKI(p *rule.Pass, c *Config) {
	const minKeyBits, maxKeyBits, keyBitStep = 2048, 8192, 1024
	pki := c.Root.Get("pki")
	if !pki.IsPresent() {
		return
	}
	key := pki.Get("signerCertificates", "key")
	algorithm := key.Get("algorithm")
	var otherBlock manifest.Node
	switch algorithm.GetText() {
	case "":
		p.ReportFinding(algorithm, "pki has no signerCertificates.key.algorithm"+RejectionSuffix+"; set RSA or ECDSA")
	case "RSA":
		otherBlock = key.Get("ecdsa")
		size := key.Get("rsa", "keySize")
		if bits := size.GetInt(); bits < minKeyBits || bits > maxKeyBits || bits%keyBitStep != 0 {
			p.ReportFinding(size, "rsa.keySize is not a multiple of %d from %d to %d"+RejectionSuffix,
				keyBitStep, minKeyBits, maxKeyBits)
		}
	case "ECDSA":
		otherBlock = key.Get("rsa")
		if curve := key.Get("ecdsa", "curve"); curve.IsEmpty() {
			p.ReportFinding(curve, "ecdsa.curve is missing"+RejectionSuffix+"; set P256, P384 or P521")
		}
	}
	if otherBlock.IsPresent() {
		p.ReportFinding(otherBlock, "%s is set with the algorithm %s"+RejectionSuffix, otherBlock.GetKey(), algorithm)
	}
}
