package cmdutil

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kubectl-vzone/vzone/pkg/config"
	"github.com/kubectl-vzone/vzone/pkg/finding"
)

// Choice is a flag that selects one of a fixed set of values by name.
type Choice[T any] struct {
	selectedName string
	valuesByName map[string]T
}

func (c *Choice[T]) listNames() []string { return slices.Sorted(maps.Keys(c.valuesByName)) }

// GetValue returns the selected value, or the zero value if none is selected.
func (c *Choice[T]) GetValue() T { return c.valuesByName[c.selectedName] }

// String returns the selected name.
func (c *Choice[T]) String() string { return c.selectedName }

// Type returns the type name that help shows for the flag.
func (c *Choice[T]) Type() string { return "string" }

// Set selects the value of name. An unknown name is an error.
func (c *Choice[T]) Set(name string) error {
	if _, ok := c.valuesByName[name]; !ok {
		return fmt.Errorf("choose from %s", strings.Join(c.listNames(), ", "))
	}
	c.selectedName = name
	return nil
}

func addChoiceFlag[T any](
	cmd *cobra.Command, flagName, shorthand, usage string, valuesByName map[string]T, defaultName string,
) *Choice[T] {
	c := &Choice[T]{selectedName: defaultName, valuesByName: valuesByName}
	cmd.Flags().VarP(c, flagName, shorthand, usage+": "+strings.Join(c.listNames(), ", "))
	completeName := cobra.FixedCompletions(c.listNames(), cobra.ShellCompDirectiveNoFileComp)
	_ = cmd.RegisterFlagCompletionFunc(flagName, completeName) // cannot fail, because the flag was just added
	return c
}

// AddOutputFlag adds -o, which selects one of formats and defaults to defaultName.
func AddOutputFlag[T any](cmd *cobra.Command, formats map[string]T, defaultName string) *Choice[T] {
	return addChoiceFlag(cmd, "output", "o", "Output format", formats, defaultName)
}

// AddFailOnFlag adds --fail-on, which defaults to the severity defaultName.
func AddFailOnFlag(cmd *cobra.Command, defaultName string) *Choice[finding.Severity] {
	return addChoiceFlag(cmd, "fail-on", "", "Fail on a finding at least this severe", map[string]finding.Severity{
		"error": finding.Error, "warning": finding.Warning, "info": finding.Info, "never": finding.Error + 1,
	}, defaultName)
}

// AddCRDFlag adds --crd.
func AddCRDFlag(cmd *cobra.Command, settings *config.Config) {
	cmd.Flags().StringArrayVar(&settings.CRDs, "crd", nil,
		"A file or directory of CRDs that replace or extend the built-in schemas")
}

// AddTemplateFlags adds the flags that supply values to charts and variables to templates.
func AddTemplateFlags(cmd *cobra.Command, settings *config.Templates) {
	flags := cmd.Flags()
	appendAssignment := func(assignments *[]config.Assignment) func(string) error {
		return func(text string) error {
			if strings.Index(text, "=") < 1 {
				return errors.New("expected NAME=VALUE")
			}
			*assignments = append(*assignments, config.Assignment{Text: text})
			return nil
		}
	}
	flags.StringSliceVar(&settings.ValuesFiles, "values", nil, "A values `file` for a chart that no Argo CD or Flux object renders")
	flags.Func("set", "A `KEY=VALUE` for such a chart, as in Helm", appendAssignment(&settings.Values))
	flags.StringVar(&settings.ReleaseName, "release-name", "", "The release `name` of such a chart")
	flags.Func("var", "A `NAME=VALUE` for ${NAME} in a template", appendAssignment(&settings.Variables))
	flags.StringArrayVar(&settings.VarFiles, "var-file", nil, "A `file` with a NAME=VALUE on each line")
}

// AddCoverageFlags adds --baseline and --strict-coverage.
func AddCoverageFlags(cmd *cobra.Command, settings *config.Config) {
	cmd.Flags().StringVar(&settings.Baseline, "baseline", "",
		"A file of known findings, which are counted and not shown")
	cmd.Flags().BoolVar(&settings.StrictCoverage, "strict-coverage", false, "Fail if anything could not be checked")
}

// AddInventoryFlag adds --inventory.
func AddInventoryFlag(cmd *cobra.Command, settings *config.Config) {
	cmd.Flags().StringVar(&settings.Inventory, "inventory", "",
		"An Inventory file for resolving vCenter names and tags")
}

// AddMachineControllerFlag adds --machine-controller-version.
func AddMachineControllerFlag(cmd *cobra.Command, settings *config.Config) {
	cmd.Flags().StringVar(&settings.MachineControllerVersion, "machine-controller-version", "",
		"The version of Kubermatic's machine-controller; v1.46.0 to v1.55.0 create and delete tags")
}

// AddBaseFlag adds --base.
func AddBaseFlag(cmd *cobra.Command, revision *string) {
	cmd.Flags().StringVar(revision, "base", "", "Compare with the merge base of this git revision and HEAD")
}

// NewVersionCommand returns the command that prints the version of programName.
func NewVersionCommand(programName string) *cobra.Command {
	return &cobra.Command{
		Use: "version", Short: "Print the version", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := fmt.Fprintln(cmd.OutOrStdout(), programName, GetVersion())
			return err
		},
	}
}
