// Command prbot reviews pull requests.
package main

import (
	"context"
	"os"

	"github.com/kubectl-vzone/vzone/pkg/bot/command"
	"github.com/kubectl-vzone/vzone/pkg/builtin"
	"github.com/kubectl-vzone/vzone/pkg/cmdutil"
	"github.com/kubectl-vzone/vzone/pkg/vfs"
	"github.com/kubectl-vzone/vzone/pkg/worker"
)

func main() {
	stderr := cmdutil.ConfigureProcess()
	worker.Serve(builtin.ListWorkerServices())
	ctx, stopWorker := worker.Enable(context.Background())
	streams := command.Streams{In: os.Stdin, Out: os.Stdout, ErrOut: stderr}
	status := command.Run(ctx, os.Args, streams, vfs.Disk{}, os.Getenv)
	stopWorker()
	os.Exit(status)
}
