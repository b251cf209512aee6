package installconfig

import (
	"net/url"
	"slices"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/rule"
)

func checkProxy(p *rule.Pass, c *Config) {
	proxy := c.Root.Get("proxy")
	if !proxy.IsPresent() {
		return
	}
	httpProxy := proxy.Get("httpProxy")
	httpsProxy := proxy.Get("httpsProxy")
	noProxy := proxy.Get("noProxy")
	if httpProxy.IsEmpty() && httpsProxy.IsEmpty() {
		p.ReportFinding(proxy, "proxy has neither httpProxy nor httpsProxy"+RejectionSuffix)
	}
	if !httpProxy.IsEmpty() && !IsURL(httpProxy.GetText(), "http") {
		p.ReportFinding(httpProxy, "httpProxy is not a URL that starts with http://"+RejectionSuffix)
	}
	if !httpsProxy.IsEmpty() && !IsURL(httpsProxy.GetText(), "http", "https") {
		p.ReportFinding(httpsProxy, "httpsProxy is not a URL that starts with http:// or https://"+RejectionSuffix)
	}
	checkProxyAddress(p, c, httpProxy)
	checkProxyAddress(p, c, httpsProxy)
	if noProxy.IsEmpty() || noProxy.GetText() == "*" {
		return
	}
	for entry := range strings.SplitSeq(noProxy.GetText(), ",") {
		if !isNoProxyEntry(entry) {
			p.ReportFinding(noProxy, "%q in noProxy is not a domain, an address or a CIDR"+RejectionSuffix+
				"; use no spaces or wildcards", manifest.RedactText(entry))
			return
		}
	}
}

func isNoProxyEntry(entry string) bool {
	host := strings.TrimSpace(entry)
	domain := strings.TrimSuffix(strings.TrimPrefix(host, "."), ".")
	return !strings.Contains(entry, " ") &&
		(model.IsDNSName(domain) || model.ParseIP(host).IsValid() || model.ParseCIDR(host).IsValid())
}

// checkProxyAddress reports proxyURL if its host is an address that the cluster routes internally.
func checkProxyAddress(p *rule.Pass, c *Config, proxyURL manifest.Node) {
	parsed, err := url.ParseRequestURI(proxyURL.GetText())
	if err != nil {
		return
	}
	address := model.ParseIP(parsed.Hostname())
	n := rule.MemoizeResult(p, c.readNetworking)
	for _, s := range slices.Concat(n.pod, n.service, []subnet{n.getJoinSubnet()}) {
		if s.prefix.Contains(address) {
			p.ReportFinding(proxyURL, "the address of %s is inside %s"+RejectionSuffix, proxyURL.GetKey(), s)
			return
		}
	}
}

// IsURL reports whether text is an absolute URL with one of the schemes.
func IsURL(text string, schemes ...string) bool {
	parsed, err := url.ParseRequestURI(text)
	return err == nil && slices.Contains(schemes, parsed.Scheme)
}
