// Command dist builds the release archives, their checksums and the Krew manifest.
// The output is reproducible for the same source, Go release and arguments.
package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"text/template"
)

const pluginName = "kubectl-vzone"

var versionPattern = regexp.MustCompile(`^v\d+\.\d+\.\d+(-[0-9A-Za-z.-]+)?$`)

// releaseOptions contains the flags.
type releaseOptions struct{ version, downloadURL, outputDirectory string }

// krewValues is the data of krew/vzone.yaml.tmpl.
type krewValues struct {
	Version, URL string
	// Archives contains only the archives of the plugin.
	Archives []archive
}

type archive struct{ OS, Arch, Name, Binary, SHA256 string }

func main() {
	var o releaseOptions
	flag.StringVar(&o.version, "version", "", "the release version, as vX.Y.Z")
	flag.StringVar(&o.downloadURL, "url", "", "the base URL of the archives")
	flag.StringVar(&o.outputDirectory, "out", "dist", "the output directory")
	flag.Parse()
	log.SetFlags(0)
	if err := o.buildRelease(flag.Args()); err != nil {
		log.Fatal(err)
	}
}

func (o releaseOptions) buildRelease(platforms []string) error {
	if !versionPattern.MatchString(o.version) {
		return fmt.Errorf("-version must have the format vX.Y.Z, which Krew requires, got %q", o.version)
	}
	if len(platforms) == 0 {
		return errors.New("at least one OS/ARCH argument is required")
	}
	if err := os.MkdirAll(o.outputDirectory, 0o755); err != nil {
		return err
	}
	values := krewValues{Version: o.version, URL: strings.TrimSuffix(o.downloadURL, "/")}
	var checksums bytes.Buffer
	for _, platform := range platforms {
		for _, program := range []string{pluginName, "prbot"} {
			a, err := o.buildArchive(program, platform)
			if err != nil {
				return fmt.Errorf("%s for %s: %w", program, platform, err)
			}
			log.Println(filepath.Join(o.outputDirectory, a.Name))
			fmt.Fprintf(&checksums, "%s  %s\n", a.SHA256, a.Name)
			if program == pluginName {
				values.Archives = append(values.Archives, a)
			}
		}
	}
	var krewManifest bytes.Buffer
	if err := template.Must(template.ParseFiles("krew/vzone.yaml.tmpl")).Execute(&krewManifest, values); err != nil {
		return err
	}
	return errors.Join(o.writeFile("checksums.txt", checksums.Bytes()), o.writeFile("vzone.yaml", krewManifest.Bytes()))
}

func (o releaseOptions) writeFile(name string, data []byte) error {
	return os.WriteFile(filepath.Join(o.outputDirectory, name), data, 0o644)
}

// buildArchive compiles program for platform, which is OS/ARCH, and writes its archive to the output directory.
func (o releaseOptions) buildArchive(program, platform string) (archive, error) {
	a := archive{Binary: program}
	a.OS, a.Arch, _ = strings.Cut(platform, "/")
	a.Name = fmt.Sprintf("%s_%s_%s_%s.tar.gz", program, o.version, a.OS, a.Arch)
	if a.OS == "windows" {
		a.Binary += ".exe"
	}
	binaryPath := filepath.Join(o.outputDirectory, a.Binary)
	defer func() { _ = os.Remove(binaryPath) }()
	cmd := exec.Command("go", "build", "-trimpath", "-buildvcs=false", "-o", binaryPath,
		"-ldflags=-s -w -buildid= -X github.com/kubectl-vzone/vzone/pkg/cmdutil.version="+o.version, "./cmd/"+program)
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+a.OS, "GOARCH="+a.Arch)
	cmd.Stderr = os.Stderr
	if err := cmd.Run(); err != nil {
		return a, err
	}
	data, err := createTarball(binaryPath)
	if err != nil {
		return a, err
	}
	a.SHA256 = fmt.Sprintf("%x", sha256.Sum256(data))
	return a, o.writeFile(a.Name, data)
}

// createTarball returns a .tar.gz that contains the file at binaryPath and the license.
func createTarball(binaryPath string) ([]byte, error) {
	var buffer bytes.Buffer
	gzipWriter := gzip.NewWriter(&buffer)
	tarWriter := tar.NewWriter(gzipWriter)
	err := errors.Join(
		addFile(tarWriter, binaryPath, 0o755),
		addFile(tarWriter, "LICENSE", 0o644),
		tarWriter.Close(),
		gzipWriter.Close(),
	)
	return buffer.Bytes(), err
}

// addFile adds the file at path to tarWriter. It omits the owner and modification time, which vary between builds.
func addFile(tarWriter *tar.Writer, path string, mode int64) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	header := &tar.Header{Name: filepath.Base(path), Mode: mode, Size: int64(len(data))}
	if err := tarWriter.WriteHeader(header); err != nil {
		return err
	}
	_, err = tarWriter.Write(data)
	return err
}
