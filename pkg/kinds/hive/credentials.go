package hive

import (
	"fmt"
	"slices"

	"github.com/kubectl-vzone/vzone/pkg/inventory"
	"github.com/kubectl-vzone/vzone/pkg/kinds/installconfig"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
)

// credentialsListKey is the Secret key whose value lists the credentials for each vCenter.
const credentialsListKey = "vCenters"

// credentialsList is the parsed value of credentialsListKey. All of its nodes are redacted in output.
type credentialsList struct {
	root    manifest.Node
	servers map[string]bool
}

var credentialsLists = model.Index[map[*model.Secret]credentialsList]{BuildValue: parseCredentialsLists}

func parseCredentialsLists(scope *model.Scope) map[*model.Secret]credentialsList {
	lists := map[*model.Secret]credentialsList{}
	for _, secret := range model.ListResources[*model.Secret](scope) {
		entry := secret.GetEntry(credentialsListKey)
		if entry.IsEmpty() || secret.IsSealed {
			continue
		}
		list := credentialsList{root: entry.Node, servers: map[string]bool{}}
		if document := entry.ParseDocument(); document != nil {
			list.root = document.GetRoot().IgnoreKeyCase()
		}
		for item := range list.root.IterateItems() {
			list.servers[item.Get("vCenter").GetText()] = true
		}
		lists[secret] = list
	}
	return lists
}

// credentialsConsumer is a resource for which Hive authenticates to vCenters.
type credentialsConsumer interface {
	model.Resource
	// getCredentialsReference returns the name of the credentials Secret and the vCenters that it must cover.
	getCredentialsReference() (secretName manifest.Node, servers []manifest.Node)
}

func getCredentialsSecretName(vsphereSpec manifest.Node) manifest.Node {
	return vsphereSpec.Get("credentialsSecretRef", "name")
}

func (c *cluster) getCredentialsReference() (manifest.Node, []manifest.Node) {
	var servers []manifest.Node
	if platform := c.GetPlatform(); platform != nil {
		for _, vCenter := range platform.VCenters {
			servers = append(servers, vCenter.Server)
		}
	}
	return getCredentialsSecretName(c.vsphereSpec), servers
}

func (d *Deprovision) getCredentialsReference() (manifest.Node, []manifest.Node) {
	return getCredentialsSecretName(d.vsphereSpec), d.listServers()
}

// findReadableSecret returns the Secret that referrer references by name, or nil if it is sealed or not in scope.
func findReadableSecret(scope *model.Scope, referrer model.Resource, name manifest.Node) *model.Secret {
	secret, found := model.Secrets.FindResource(scope, referrer, name.GetText())
	if !found || secret.IsSealed || name.IsEmpty() {
		return nil
	}
	return secret
}

// findInstallConfig returns the install-config that consumer references, or nil if it is not in scope.
func findInstallConfig(scope *model.Scope, consumer installconfig.Consumer) *installconfig.Config {
	name, _ := consumer.GetInstallConfig()
	secret, found := model.Secrets.FindResource(scope, consumer, name.GetText())
	if !found || name.IsEmpty() {
		return nil
	}
	return installconfig.FindConfig(secret)
}

// Credentials contains the credentials for one vCenter.
type Credentials struct{ Server, User, Password string }

// ReadCredentials returns the credentials in secret for each of servers. If servers is empty, it returns every entry
// of the vCenters list in secret.
func ReadCredentials(secret *model.Secret, servers []string) (accounts []Credentials, err error) {
	listedAccounts := parseAccountList(secret)
	if len(servers) == 0 {
		if len(listedAccounts) == 0 {
			return nil, fmt.Errorf("the Secret %s has no %s list; specify the vCenter", secret.Name, credentialsListKey)
		}
		return listedAccounts, nil
	}
	for _, server := range servers {
		hostName := inventory.NormalizeHostName(server)
		index := slices.IndexFunc(listedAccounts, func(a Credentials) bool {
			return inventory.NormalizeHostName(a.Server) == hostName
		})
		var account Credentials
		if index >= 0 {
			account = listedAccounts[index]
		} else if len(listedAccounts) == 0 {
			// The API server has already validated the encoding.
			account.User, _ = secret.GetEntry("username").DecodeContent()
			account.Password, _ = secret.GetEntry("password").DecodeContent()
		}
		if account.User == "" {
			return nil, fmt.Errorf("the Secret %s has no credentials for %s", secret.Name, hostName)
		}
		account.Server = server
		accounts = append(accounts, account)
	}
	return accounts, nil
}

func parseAccountList(secret *model.Secret) (accounts []Credentials) {
	document := secret.GetEntry(credentialsListKey).ParseDocument()
	if document == nil {
		return nil
	}
	for item := range document.GetRoot().IgnoreKeyCase().IterateItems() {
		accounts = append(accounts, Credentials{
			Server:   item.Get("vCenter").GetText(),
			User:     item.Get("username").GetText(),
			Password: item.Get("password").GetText(),
		})
	}
	return accounts
}

// ReadCACertificates concatenates all values under data in secret, because Hive trusts the certificates of every key.
func ReadCACertificates(secret *model.Secret) (pem string) {
	for field := range secret.Root.Get("data").IterateFields() {
		content, _ := secret.GetEntry(field.GetKey()).DecodeContent()
		pem += content + "\n"
	}
	return pem
}
