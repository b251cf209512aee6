package codehost

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"strings"
)

// MaxPayloadBytes is GitHub's limit on the size of a webhook payload.
const MaxPayloadBytes = 25 << 20

const signaturePrefix = "sha256="

// Delivery contains the headers of a webhook request, which Gitea sends under GitHub's names too.
type Delivery struct {
	ID, EventType string
	signature     string
}

// ParseDelivery returns the headers of request. It does not read the body.
func ParseDelivery(request *http.Request) Delivery {
	return Delivery{
		ID:        request.Header.Get("X-GitHub-Delivery"),
		EventType: request.Header.Get("X-GitHub-Event"),
		signature: request.Header.Get("X-Hub-Signature-256"),
	}
}

// HasSignature reports whether d has a SHA-256 signature, valid or not.
func (d Delivery) HasSignature() bool { return strings.HasPrefix(d.signature, signaturePrefix) }

// HasValidSignature reports whether d has the SHA-256 signature of payload with secret.
func (d Delivery) HasValidSignature(payload, secret []byte) bool {
	mac := hmac.New(sha256.New, secret)
	mac.Write(payload)
	return hmac.Equal([]byte(d.signature), []byte(signaturePrefix+hex.EncodeToString(mac.Sum(nil))))
}
