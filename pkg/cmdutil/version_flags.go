package cmdutil

import (
	"github.com/spf13/cobra"

	"github.com/kubectl-vzone/vzone/pkg/config"
	"github.com/kubectl-vzone/vzone/pkg/target"
)

var versionFlagUsages = map[target.Component]string{
	target.OpenShift: "The OpenShift release of every cluster, such as 4.20 (default: from the configuration or the files)",
	target.MCE:       "The multicluster engine release of the hub, such as 2.10.3",
	target.CAPV:      "The release of Cluster API Provider vSphere, such as 1.15",
}

// AddVersionFlags adds --openshift-version, --mce-version and --capv-version.
func AddVersionFlags(cmd *cobra.Command, settings *config.Config) {
	for _, component := range target.Components {
		cmd.Flags().Var(versionFlag{component, &settings.FlagVersions}, component.GetFlagName(), versionFlagUsages[component])
	}
}

// versionFlag pins the version of one component.
type versionFlag struct {
	component target.Component
	pins      *target.Pins
}

func (f versionFlag) Type() string { return "string" }

func (f versionFlag) String() string {
	if release := f.pins[f.component]; release.IsKnown() {
		return release.Version.String()
	}
	return ""
}

// Set pins the version in text. An empty text, such as that of an unset variable, pins none.
func (f versionFlag) Set(text string) error {
	if text == "" {
		return nil
	}
	version, err := f.component.ParseVersion(text)
	if err != nil {
		return err
	}
	f.pins.SetVersion(f.component, version, "--"+f.component.GetFlagName())
	return nil
}
