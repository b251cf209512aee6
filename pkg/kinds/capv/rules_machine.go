package capv

import (
	"errors"
	"regexp"
	"strings"
	"time"

	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/rule"
	"github.com/kubectl-vzone/vzone/pkg/rule/ruleutil"
	"github.com/kubectl-vzone/vzone/pkg/target"
)

func newSettingExample(line string) rule.Example {
	return rule.InsertLines(Sample, "diskGiB: 40", line)
}

var machineRules = []*rule.Rule{
	{
		Name: "capv-address-invalid", Severity: finding.Error, Enforcer: rule.Webhook,
		Summary: "A machine's static address has no prefix length, or a template has static addresses or a provider " +
			"ID.",
		Fields:  []string{"ipAddrs", "providerID"},
		Example: rule.ReplaceText(Sample, "dhcp4: true", "ipAddrs: [192.0.2.22/24]"),
		Check:   rule.CheckEach(checkAddresses),
	},
	{
		Name: "capv-hardware-invalid", Severity: finding.Error, Enforcer: rule.Webhook,
		Summary: "A template's hardware version is not vmx-1 to vmx-99, or a PCI device is neither a vGPU nor a " +
			"fully specified passthrough device.",
		Fields:  []string{"hardwareVersion", "pciDevices"},
		Example: newSettingExample("hardwareVersion: vmx-019"),
		Check:   rule.CheckEach(checkHardware),
	},
	{
		Name: "capv-power-off-invalid", Severity: finding.Error, Enforcer: rule.Webhook,
		Summary:      "A soft power-off timeout is set without `powerOffMode: trySoft`, or is not a duration.",
		Fields:       []string{"guestSoftPowerOffTimeout", "guestSoftPowerOffTimeoutSeconds"},
		Dependencies: []string{"powerOffMode"},
		Example:      newSettingExample("guestSoftPowerOffTimeoutSeconds: 120"),
		Check:        rule.CheckEach(checkPowerOff),
	},
	{
		Name: "capv-name-template-invalid", Severity: finding.Error, Enforcer: rule.Webhook,
		Summary:      "The VM name template does not render, or does not produce a DNS name.",
		Detail:       "A template with loops is not run, and is reported as not checked.",
		Fields:       []string{"naming.template", "namingStrategy.template"},
		Dependencies: []string{"template", "metadata.name"},
		Example:      newSettingExample(`naming: {template: "VM-{{ .machine.name }}"}`),
		Check:        rule.CheckEach(checkNaming),
	},
	{
		Name: "capv-tag-invalid", Severity: finding.Error, Enforcer: rule.Controller,
		Summary: "A tag is specified by name; the controller accepts only URNs. A malformed URN is a warning.",
		Fields:  []string{"tagIDs"},
		Example: newSettingExample("tagIDs: [backup]"),
		Check: rule.CheckEach(func(p *rule.Pass, v vmResource) {
			for tag := range v.getBase().spec.Get("tagIDs").IterateItems() {
				if model.IsTagID(tag.GetText()) {
					continue
				}
				builder := p.ReportFinding(tag, "tag %q is not of the form %s, so the machine is never provisioned",
					tag, model.TagIDFormat)
				if strings.HasPrefix(tag.GetText(), "urn:") {
					builder.DowngradeToWarning()
				}
			}
		}),
	},
	{
		Name: "capv-disk-ignored", Severity: finding.Warning, Enforcer: rule.NoEnforcer,
		Summary: "`diskGiB` has no effect on a linked clone.",
		Detail:  "Without `cloneMode` a clone is linked if the template has a snapshot, so the severity is info.",
		Fields:  []string{"diskGiB"},
		Example: rule.ReplaceText(Sample, "fullClone", "linkedClone"),
		Check: rule.CheckEach(func(p *rule.Pass, v vmResource) {
			disk := v.getBase().spec.Get("diskGiB")
			mode := v.getBase().spec.Get("cloneMode").GetText()
			switch {
			case disk.GetInt() <= 0:
			case mode == "linkedClone":
				p.ReportFinding(disk,
					"a linked clone keeps its template's disk, so diskGiB has no effect; set cloneMode: fullClone")
			case mode == "":
				p.ReportFinding(disk, "diskGiB has no effect if the template has a snapshot, because the clone is "+
					"then linked; set cloneMode: fullClone").CapSeverity(finding.Info)
			}
		}),
	},
	{
		Name: "capv-version-deprecated", Severity: finding.Info, Enforcer: rule.NoEnforcer,
		Summary: "The object uses v1beta1, which is deprecated. `kubectl vzone upconvert` converts it to v1beta2.",
		Fields:  []string{"apiVersion"},
		Example: rule.ReplaceText(Sample, "/v1beta2", "/v1beta1"),
		Check: rule.CheckEach(func(p *rule.Pass, v providerResource) {
			if v.isDeprecatedVersion() && target.CAPVCurrentVersion.GetSupport(p.GetRelease(target.CAPV)) == target.Supported {
				p.ReportFinding(v.GetObject().Root.Get("apiVersion"),
					"v1beta1 is deprecated; `kubectl vzone upconvert` converts it to v1beta2, for CAPV 1.16 and later")
			}
		}),
	},
	{
		Name: "capv-immutable", Severity: finding.Error, Enforcer: rule.Webhook,
		Summary: "A change modifies the spec of a template or failure domain, or an immutable field of a " +
			"VSphereMachine.",
		Detail: "Objects are compared in their v1beta2 form, so changing only the API version is allowed.",
		Fields: []string{
			"template.spec", "numCPUs", "memoryMiB", "diskGiB", "tagIDs", "thumbprint", "topology", "region", "zone",
		},
		Example: rule.ReplaceText(Sample, "numCPUs: 4", "numCPUs: 8"),
		Check:   rule.CheckUpdate(checkUpdate),
	},
}

type providerResource interface {
	model.Resource
	isDeprecatedVersion() bool
}

func checkAddresses(p *rule.Pass, resource vmResource) {
	v := resource.getBase()
	_, isTemplate := resource.(*Template)
	for device := range v.getDevices().IterateItems() {
		if addresses := device.Get("ipAddrs"); isTemplate && !addresses.IsEmpty() {
			p.ReportFinding(addresses, "a template cannot have static addresses"+rejectionSuffix+
				"; use addressesFromPools")
		} else {
			ruleutil.CheckStaticAddresses(p, device, rejectionSuffix, finding.Error)
		}
	}
	if id := v.spec.Get("providerID"); isTemplate && !id.IsEmpty() {
		p.ReportFinding(id, "a template cannot have a providerID"+rejectionSuffix)
	}
}

var hardwareVersionPattern = regexp.MustCompile(`^vmx-[1-9][0-9]?$`)

func checkHardware(p *rule.Pass, resource vmResource) {
	spec := resource.getBase().spec
	if version := spec.Get("hardwareVersion"); !version.IsEmpty() &&
		!hardwareVersionPattern.MatchString(version.GetText()) {
		if _, isTemplate := resource.(*Template); isTemplate {
			p.ReportFinding(version, "hardwareVersion %q is not vmx-1 to vmx-99"+rejectionSuffix, version)
		} else {
			p.ReportFinding(version,
				"hardwareVersion %q is not vmx-1 to vmx-99, which is admitted and fails in vCenter", version).
				DowngradeToWarning()
		}
	}
	for device := range spec.Get("pciDevices").IterateItems() {
		hasProfile := !device.Get("vGPUProfile").IsEmpty()
		hasDeviceID := device.Get("deviceId").IsPresent()
		hasVendorID := device.Get("vendorId").IsPresent()
		if hasProfile && (hasDeviceID || hasVendorID) || !hasProfile && (!hasDeviceID || !hasVendorID) {
			p.ReportFinding(device, "a PCI device requires vGPUProfile alone, or deviceId and vendorId together"+
				rejectionSuffix)
		}
	}
}

// parsePowerOffTimeout returns the soft power-off timeout field of either API version, and its value in whole seconds.
func (v *vmBase) parsePowerOffTimeout() (node manifest.Node, seconds int64, err error) {
	node = v.spec.Get("guestSoftPowerOffTimeout")
	if !v.isDeprecatedVersion() || !node.IsPresent() {
		node = v.spec.Get("guestSoftPowerOffTimeoutSeconds")
		return node, node.GetInt(), nil
	}
	duration, err := time.ParseDuration(node.GetText())
	return node, int64(duration / time.Second), err
}

func checkPowerOff(p *rule.Pass, resource vmResource) {
	switch node, seconds, err := resource.getBase().parsePowerOffTimeout(); {
	case err != nil:
		p.ReportFinding(node,
			"%q is not a duration such as 300s or 5m, so the object cannot be converted and is rejected", node)
	case seconds != 0 && resource.getBase().spec.Get("powerOffMode").GetText() != "trySoft":
		p.ReportFinding(node, "the timeout requires powerOffMode: trySoft"+rejectionSuffix)
	}
}

func checkNaming(p *rule.Pass, t *Template) {
	nameTemplate := t.spec.Get("naming").ApplyFallback(t.spec.Get("namingStrategy")).Get("template")
	if nameTemplate.IsEmpty() {
		return
	}
	switch name, err := renderName(nameTemplate.GetText()); {
	case errors.Is(err, errTemplateTooExpensive):
		builder := p.ReportFinding(nameTemplate, "the name template is not checked: %v", errTemplateTooExpensive)
		builder.CapSeverity(finding.Info).IsUnchecked = true
	case err != nil:
		p.ReportFinding(nameTemplate, "the name template does not render"+rejectionSuffix+
			"; it may use .machine.name, trunc and trimSuffix")
	case !model.IsDNSName(name):
		p.ReportFinding(nameTemplate, "the name template produces %q, which is not a lower-case DNS name"+
			rejectionSuffix, manifest.RedactText(name))
	}
}

func checkUpdate(p *rule.Pass, before, after providerResource) {
	oldValue, _ := model.NormalizeResource(before)
	newValue, _ := model.NormalizeResource(after)
	switch after.(type) {
	case *Template:
		p.ReportImmutableChanges(oldValue, newValue, webhookName, "; add a template under a new name and reference it",
			"spec", "template", "spec")
	case *FailureDomain:
		p.ReportImmutableChanges(oldValue, newValue, webhookName, "; add a failure domain under a new name", "spec")
	case *Machine:
		for _, v := range []*manifest.Value{oldValue, newValue} {
			v.Get("spec").DeleteFields("providerID", "powerOffMode", "guestSoftPowerOffTimeoutSeconds")
			v.Get("spec", "network").DeleteFields("devices")
		}
		p.ReportImmutableChanges(oldValue, newValue, webhookName, "", "spec")
	}
}
