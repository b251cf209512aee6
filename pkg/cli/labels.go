package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/kubectl-vzone/vzone/pkg/cluster"
	"github.com/kubectl-vzone/vzone/pkg/cmdutil"
	"github.com/kubectl-vzone/vzone/pkg/kinds/hosted"
	"github.com/kubectl-vzone/vzone/pkg/loader"
	"github.com/kubectl-vzone/vzone/pkg/model"
	"github.com/kubectl-vzone/vzone/pkg/report"
	"github.com/kubectl-vzone/vzone/pkg/rewrite"
)

// maxPatchAttempts bounds how often an object is read and patched if it is modified concurrently.
const maxPatchAttempts = 3

// labelOptions contains the flags that `labels pods` and `labels nodes` share.
type labelOptions struct {
	*rewriteOptions
	shouldApply bool
}

type nodeLabelOptions struct {
	*labelOptions
	labeler hosted.NodeLabeler
}

// labelFunc adds the label edits for one resource to an edit set.
type labelFunc = func(*model.EditSet, model.Resource)

func newLabelsCommand(env environment) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "labels",
		Short: "Label the pods or nodes of a hosted cluster",
		Example: `  kubectl vzone labels pods manifests/ --diff
  kubectl vzone labels nodes --live`,
	}
	addSubcommands(cmd, newLabelPodsCommand(env), newLabelNodesCommand(env))
	return cmd
}

// addLabelFlags adds the flags of a command that labels targetKinds. With --live, it also reads all objects of
// sourceGroupOrKind, which determine the labels.
func addLabelFlags(cmd *cobra.Command, env environment, sourceGroupOrKind string, targetKinds ...string) *labelOptions {
	o := &labelOptions{rewriteOptions: addRewriteFlags(cmd, env)}
	cmd.Flags().BoolVar(&o.shouldApply, "apply", false, "With --live, apply the changes instead of printing the plan")
	o.getListMode = func(kind *model.Kind) cluster.ListMode {
		switch {
		case kind.IsAuxiliary && slices.Contains(targetKinds, kind.Kind):
			return cluster.ListSelected
		case kind.Group == sourceGroupOrKind || kind.Kind == sourceGroupOrKind:
			return cluster.ListAll
		}
		return cluster.ListNone
	}
	return o
}

func newLabelPodsCommand(env environment) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "pods [PATH...]",
		Short: "Add a hosted control plane's labels to its pod templates",
		Long: `Adds the labels of a HostedControlPlane or HostedCluster to the pod templates of its namespace.
An existing label of a template is reported and never replaced.`,
		Example: `  kubectl vzone labels pods manifests/ -w
  kubectl vzone labels pods --live -n clusters-demo --apply`,
	}
	o := addLabelFlags(cmd, env, hosted.Group, "Deployment", "StatefulSet", "DaemonSet")
	setRunFunc(cmd, func(ctx context.Context, args []string) error { return o.runLabels(ctx, args, hosted.LabelPods) })
	return cmd
}

func newLabelNodesCommand(env environment) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "nodes [PATH...]",
		Short: "Label a hosted cluster's workers so that KubeVirt can be scheduled",
		Long: `Labels the workers of a hosted cluster, which has no control plane nodes, as KubeVirt's operator
does. Reads Nodes and the cluster's Infrastructure.`,
		Example: `  kubectl vzone labels nodes --live
  kubectl vzone labels nodes --live --apply
  kubectl vzone labels nodes --live --remove --apply`,
	}
	o := &nodeLabelOptions{labelOptions: addLabelFlags(cmd, env, "Infrastructure", "Node")}
	flags := cmd.Flags()
	flags.StringVar(&o.labeler.Key, "key", "", "The label to set (default "+hosted.KubeVirtRole+")")
	flags.BoolVar(&o.labeler.RemoveRole, "remove", false, "Remove the label if it has the value that this command sets")
	setRunFunc(cmd, o.runLabelNodes)
	return cmd
}

func (o *nodeLabelOptions) runLabelNodes(ctx context.Context, args []string) error {
	switch {
	case o.labeler.Key != "" && !model.IsLabelKey(o.labeler.Key):
		return fmt.Errorf("--key %q is not a label key", o.labeler.Key)
	case o.labeler.Key == hosted.ControlPlaneRole && !o.labeler.RemoveRole:
		o.printDiagnostic("warning: upstream withdrew the label %s, because components that select or count nodes "+
			"by that role treat the workers as control plane nodes; the current KubeVirt operator removes it",
			o.labeler.Key)
	}
	return o.runLabels(ctx, args, o.labeler.LabelNode)
}

func (o *labelOptions) runLabels(ctx context.Context, args []string, labelResource labelFunc) error {
	if o.shouldApply && (!o.isLive() || o.shouldCheck || o.shouldPrintPatch) {
		return errors.New(
			"--apply requires --live, and cannot be combined with --check or --diff; use -w to change files")
	}
	if o.isLive() && !o.shouldWrite && !o.shouldCheck && !o.shouldPrintPatch {
		return o.labelLiveObjects(ctx, args, labelResource)
	}
	return o.runRewrite(ctx, args, func(r *rewrite.Rewriter, w *loader.Workspace) (rewrite.Result, error) {
		return r.EditWorkspace(ctx, w, labelResource)
	})
}

// labelLiveObjects prints or applies the patches of labelResource. After a conflict it reads the cluster again.
func (o *labelOptions) labelLiveObjects(ctx context.Context, args []string, labelResource labelFunc) error {
	failedSubjects := map[string]bool{}
	for attempt := 1; ; attempt++ {
		_, workspace, err := o.loadWorkspace(ctx, args)
		if err != nil {
			return err
		}
		patches, notes := cluster.BuildPatches(workspace, labelResource)
		patches = slices.DeleteFunc(patches, func(patch cluster.Patch) bool {
			return failedSubjects[patch.Object.GetSubject().String()]
		})
		shouldRetry, err := o.processPatches(ctx, patches, failedSubjects, attempt < maxPatchAttempts)
		if err != nil {
			return err
		}
		if shouldRetry {
			continue
		}
		if err := o.reportNotes(notes); err != nil {
			return err
		}
		if len(failedSubjects) > 0 {
			return cmdutil.ErrFindings
		}
		return nil
	}
}

// processPatches prints patches and, with --apply, sends them. It adds the object of a failed patch to failedSubjects
// and continues. If canRetry is true, a conflict sets shouldRetry instead.
func (o *labelOptions) processPatches(
	ctx context.Context, patches []cluster.Patch, failedSubjects map[string]bool, canRetry bool,
) (shouldRetry bool, err error) {
	client, _, err := o.cluster.newClient()
	if err != nil {
		return false, err
	}
	for _, patch := range patches {
		var patchErr error
		if o.shouldApply {
			patchErr = patch.SendEdits(ctx, client)
		}
		switch {
		case cluster.IsConflict(patchErr) && canRetry:
			shouldRetry = true
		case patchErr != nil:
			failedSubjects[patch.Object.GetSubject().String()] = true
			o.printDiagnostic("error: %s was not changed: %v", patch.Object.GetSubject(), patchErr)
		default:
			if _, err := fmt.Fprintln(o.Out, report.EscapeTerminalText(patch.String())); err != nil {
				return false, err
			}
		}
	}
	if len(patches) == 0 && len(failedSubjects) == 0 {
		o.printDiagnostic("There is nothing to change.")
	} else if !o.shouldApply {
		o.printDiagnostic("This is the plan; --apply makes the changes.")
	}
	return shouldRetry, nil
}
