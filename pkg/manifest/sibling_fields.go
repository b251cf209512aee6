package manifest

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// siblingFields are the lower-case names of the fields that share a map with a secret key in a built-in schema.
// A test in package schema fails if one is missing.
var siblingFields = []string{
	"additionaltrustbundle", "additionaltrustbundlepolicy", "allowinsecure", "annotations", "apiversion", "apivip",
	"apivips", "arbiter", "basedomain", "bootstrapinplace", "capabilities", "capublickey", "claimlifetime",
	"cloudprovider", "cloudproviderspec", "cluster", "clusterosimage", "compute", "controlplane",
	"cpupartitioningmode", "cpus", "credentialsmode", "customizationref", "data", "datacenter", "datacenters",
	"datastore", "datastorecluster", "defaultdatastore", "defaultmachineplatform", "disksizegb", "disktype",
	"dnsrecordstype", "failuredomains", "featuregates", "featureset", "fips", "folder", "hibernateafter",
	"hibernationconfig", "hosts", "httpproxy", "httpsproxy", "imagecontentsources", "imagedigestsources",
	"imagesetref", "immutable", "ingressvip", "ingressvips", "installattemptslimit", "installconfigsecretref",
	"installconfigsecrettemplateref", "installerenv", "installerimageoverride", "inventory", "kind", "labels",
	"loadbalancer", "manifestsconfigmapref", "manifestssecretref", "maxconcurrent", "maxsize", "memorymb", "metadata",
	"network", "networking", "networks", "nodenetworking", "noproxy", "operatingsystem", "operatingsystemspec",
	"operatorpublishingstrategy", "osimagestream", "overwritecloudconfig", "pki", "platform", "port", "proxy",
	"publish", "pullsecret", "pullsecretref", "releaseimage", "resourcepool", "runningcount", "server", "size",
	"skipmachinepools", "sshkey", "sshknownhosts", "sshprivatekeysecretref", "sshpublickeys", "stringdata", "tags",
	"templatevmname", "type", "user", "username", "vcenter", "vcenters", "vmantiaffinity", "vmgroup", "vmnetname",
	"vsphereurl",
}

func isSiblingField(key string) bool { return slices.Contains(siblingFields, strings.ToLower(key)) }

// isSiblingFieldTypo reports whether key is within a small edit distance of one of siblingFields.
func isSiblingFieldTypo(key string) bool {
	key = strings.ToLower(key)
	maxDistance := min(2, len(key)/4)
	return slices.ContainsFunc(siblingFields, func(name string) bool {
		lengthDifference := max(len(name)-len(key), len(key)-len(name))
		return lengthDifference <= maxDistance && levenshtein.ComputeDistance(key, name) <= maxDistance
	})
}
