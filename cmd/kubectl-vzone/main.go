// Command kubectl-vzone is the kubectl plugin.
package main

import (
	"context"
	"os"

	"k8s.io/cli-runtime/pkg/genericiooptions"

	"github.com/kubectl-vzone/vzone/pkg/builtin"
	"github.com/kubectl-vzone/vzone/pkg/cli"
	"github.com/kubectl-vzone/vzone/pkg/cmdutil"
	"github.com/kubectl-vzone/vzone/pkg/vfs"
	"github.com/kubectl-vzone/vzone/pkg/worker"
)

func main() {
	stderr := cmdutil.ConfigureProcess()
	worker.Serve(builtin.ListWorkerServices())
	ctx, stopWorker := worker.Enable(context.Background())
	streams := genericiooptions.IOStreams{In: os.Stdin, Out: os.Stdout, ErrOut: stderr}
	status := cli.Run(ctx, os.Args, streams, vfs.Disk{})
	stopWorker()
	os.Exit(status)
}
