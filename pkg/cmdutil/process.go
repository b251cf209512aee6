// Package cmdutil has what the two programs share: flags, the version, exit statuses and process settings.
package cmdutil

import (
	"errors"
	"io"
	"log"
	"os"
	"runtime/debug"
)

// version is set by the linker in a release.
var version string

// GetVersion returns the release, or the module version that the Go tool recorded.
func GetVersion() string {
	if info, ok := debug.ReadBuildInfo(); version == "" && ok {
		return info.Main.Version
	}
	return version
}

// ErrFindings is returned by a command that ran and has findings or differences.
var ErrFindings = errors.New("there are findings")

// GetExitStatus returns 0 for nil, 1 for ErrFindings, and 2 for a command that could not run.
func GetExitStatus(err error) int {
	switch {
	case err == nil:
		return 0
	case errors.Is(err, ErrFindings):
		return 1
	}
	return 2
}

// realStderr is the standard error of the process, if ConfigureProcess has redirected os.Stderr.
var realStderr *os.File

// ConfigureProcess must be called first in main. It tunes the garbage collector, and silences the libraries that write
// to os.Stderr or the standard logger. It returns the real standard error, for the program's own output.
func ConfigureProcess() (stderr *os.File) {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(400)       // parsing creates much garbage and keeps little
		debug.SetMemoryLimit(2 << 30) // a soft limit, so that a large heap does not grow fivefold
	}
	log.SetOutput(io.Discard)
	realStderr = os.Stderr
	os.Stderr = nil // a write to a nil file only returns an error
	return realStderr
}

// RestoreStderr lets a library capture the real os.Stderr, until redirect is called. No other goroutine may use
// os.Stderr in the meantime.
func RestoreStderr() (redirect func()) {
	if realStderr == nil {
		return func() {}
	}
	os.Stderr = realStderr
	return func() { os.Stderr = nil }
}
