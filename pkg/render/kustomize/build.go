package kustomize

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/resmap"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/kustomize/kyaml/openapi"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/render"
	"github.com/kubectl-vzone/vzone/pkg/source"
)

// build is the [render.Job] of a top-level kustomization.
type build struct {
	repository *repository
	top        *kustomization
	// closure is the result of top.listClosure.
	closure []*kustomization
	// isAggregator is set if the kustomizations that top lists are units of their own. closure is then only top.
	isAggregator bool

	// These fields are set in the copy that one run uses. generatedFiles is keyed by real name.
	generatedFiles     map[string]*render.SourceFile
	generatedOmissions []render.Omission
}

func (b *build) listInputs(root *source.Root) (inputs []render.Input) {
	for _, file := range b.listFiles() {
		name := root.GetDisplayName(file.RealName)
		if isKustomizationFile(name) { // the key of its unit is that of the directory
			name = path.Dir(name)
		}
		inputs = append(inputs, render.Input{Key: root.GetKey(name), RealName: file.RealName, File: file.File})
	}
	for _, k := range b.closure {
		for _, unit := range k.generated {
			inputs = append(inputs, unit.Inputs...)
		}
	}
	return inputs
}

// listFiles returns the files of the closure, without inline text.
func (b *build) listFiles() (files []*render.SourceFile) {
	for _, k := range b.closure {
		if k.file.RealName != "" {
			files = append(files, k.file)
		}
		for _, ref := range k.references {
			if ref.RealName != "" {
				files = append(files, ref.SourceFile)
			}
		}
	}
	return files
}

// Run returns the output as a JSON stream with one object on each line. Kustomize cannot be canceled.
func (b *build) Run(ctx context.Context, demand render.Demand) render.Output {
	isRequired := demand == render.DemandRequired
	if failure := b.findBuildProblem(demand != render.DemandNone && !b.isAggregator); failure != nil {
		return render.Output{Failure: b.classifyFailure(failure, isRequired)}
	}
	if demand == render.DemandNone || b.isAggregator {
		return render.Output{File: &manifest.File{Name: b.top.file.Name}, Omissions: b.listOmissions("", exact)}
	}
	run, failure := b.renderGenerators(ctx, demand)
	if failure != nil {
		return render.Output{Failure: b.classifyFailure(failure, isRequired)}
	}
	return run.buildOutput(isRequired)
}

// buildOutput builds with ever more leniency, as long as an omitted part may be the cause of a failure.
func (b *build) buildOutput(isRequired bool) render.Output {
	var problem *manifest.Problem
	for _, level := range []leniency{exact, skipUnmatchedPatches, skipReplacements} {
		file, err := b.buildFile(level)
		if err == nil {
			return render.Output{File: file, Omissions: append(b.listOmissions(file.Text, level), b.generatedOmissions...)}
		}
		problem = &manifest.Problem{Cause: manifest.Unreadable, Message: describeBuildError(err)}
		if !b.hasOmissions() {
			break
		}
		problem.Cause = manifest.Inaccessible
		problem.Message += "; that may be because of a part that cannot be built offline"
	}
	return render.Output{Failure: b.classifyFailure(b.top.node.NewProblemDocument(problem), isRequired)}
}

func (b *build) buildFile(level leniency) (*manifest.File, error) {
	resources, err := b.runKustomize(level)
	if err != nil {
		return nil, err
	}
	origins := &sourceMap{build: b}
	var text strings.Builder
	for _, resource := range resources.Resources() {
		origin, _ := resource.GetOrigin() // without an origin, findings are located at the kustomization
		origins.originsByLine = append(origins.originsByLine, origin)
		if !slices.Contains(b.top.spec.BuildMetadata, types.OriginAnnotations) {
			if err := resource.SetOrigin(nil); err != nil {
				return nil, err
			}
		}
		object, err := resource.MarshalJSON()
		if err != nil {
			return nil, err
		}
		text.WriteString(strings.TrimSpace(string(object)))
		text.WriteByte('\n')
	}
	file := &manifest.File{Name: b.top.file.Name, Text: text.String(), ResolveOrigin: origins.resolveNode}
	for _, generated := range b.generatedFiles {
		file.SecretTexts = append(file.SecretTexts, generated.SecretTexts...)
	}
	return file, nil
}

// Kustomize keeps its OpenAPI schema and its JSON patch limit in global variables.
var (
	openAPILock      sync.RWMutex
	limitPatchCopies = sync.OnceFunc(func() {
		jsonpatch.AccumulatedCopySizeLimit = int64(manifest.RemoteLimits.MaxDocumentBytes)
	})
)

func (b *build) runKustomize(level leniency) (resources resmap.ResMap, err error) {
	limitPatchCopies()
	defer b.reserveMemory()()
	if slices.ContainsFunc(b.closure, func(k *kustomization) bool { return len(k.spec.OpenAPI) > 0 }) {
		openAPILock.Lock()
		defer openAPILock.Unlock()
		defer openapi.ResetOpenAPI()
	} else {
		openAPILock.RLock()
		defer openAPILock.RUnlock()
	}
	defer func() {
		if recover() != nil {
			err = errors.New("kustomize panicked")
		}
	}()
	fsys := scannedFS{repository: b.repository, contents: map[string][]byte{}}
	for _, file := range b.listFiles() {
		fsys.contents[file.RealName] = file.GetBytes()
	}
	for realName, file := range b.generatedFiles {
		fsys.contents[realName] = file.GetBytes()
	}
	hasOmissions := b.hasOmissions()
	for _, k := range b.closure {
		if k == b.top || hasOmissions || len(k.generated) > 0 {
			fsys.contents[k.entryName], err = json.Marshal(b.buildSpec(k, level))
		}
		if err != nil {
			return nil, err
		}
	}
	options := krusty.MakeDefaultOptions()
	options.LoadRestrictions = types.LoadRestrictionsNone // as in Flux; scannedFS is the restriction
	return krusty.MakeKustomizer(options).Run(fsys, filepath.FromSlash(b.top.directory))
}

// scannedFS lets kustomize read only the files that were scanned. A build calls no other method of FileSystem.
type scannedFS struct {
	filesys.FileSystem
	repository *repository
	// contents is keyed by real name.
	contents map[string][]byte
}

func (f scannedFS) resolvePath(name string) (realName string, isDirectory bool, err error) {
	name = filepath.ToSlash(filepath.Clean(name))
	switch {
	case f.contents[name] != nil:
		return name, false, nil
	case f.repository.kustomizations[name] != nil:
		return name, true, nil
	}
	return f.repository.ResolvePath(name)
}

func (f scannedFS) CleanedAbs(name string) (filesys.ConfirmedDir, string, error) {
	realName, isDirectory, err := f.resolvePath(name)
	if isDirectory {
		return filesys.ConfirmedDir(filepath.FromSlash(realName)), "", err
	}
	return filesys.ConfirmedDir(filepath.Dir(realName)), path.Base(realName), err
}

func (f scannedFS) ReadFile(name string) ([]byte, error) {
	realName, _, err := f.resolvePath(name)
	content, isScanned := f.contents[realName]
	if err != nil || !isScanned {
		return nil, fs.ErrNotExist
	}
	return content, nil
}
