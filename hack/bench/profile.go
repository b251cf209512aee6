package main

import (
	"bytes"
	"context"
	"io"
	"os"
	"path/filepath"
	"runtime/pprof"
	"strings"

	"github.com/google/pprof/profile"
	"k8s.io/cli-runtime/pkg/genericiooptions"

	"github.com/kubectl-vzone/vzone/pkg/cli"
	"github.com/kubectl-vzone/vzone/pkg/vfs"
)

const profileClusterCount = 2000

// writeProfile runs typical plugin commands in process, and writes their CPU profile to -profile.
func writeProfile() {
	file, err := os.Create(*profilePath)
	exitOnError(err)
	runCountByCommand := map[string]int{
		lintCommand:                             80,
		"kubectl-vzone lint uncached":           80,
		"kubectl-vzone lint openshift":          12,
		"kubectl-vzone diff fleet all-changed":  8,
		"kubectl-vzone upconvert --check fleet": 12,
	}
	for command := range runCountByCommand {
		exitOnError(os.Chdir(ensureInputs(command, profileClusterCount)))
	}
	streams := genericiooptions.IOStreams{Out: io.Discard, ErrOut: io.Discard}
	var samples bytes.Buffer
	exitOnError(pprof.StartCPUProfile(&samples))
	for command, runCount := range runCountByCommand {
		for range runCount {
			cli.Run(context.Background(), strings.Fields(command), streams, vfs.Disk{})
		}
	}
	pprof.StopCPUProfile()
	parsed, err := profile.Parse(&samples)
	exitOnError(err)
	for _, mapping := range parsed.Mapping {
		mapping.File = filepath.Base(mapping.File) // the file is committed, so it must have no local path
	}
	exitOnError(parsed.Write(file))
	exitOnError(file.Close())
}
