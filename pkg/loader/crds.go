package loader

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
	"github.com/kubectl-vzone/vzone/pkg/schema"
	"github.com/kubectl-vzone/vzone/pkg/source"
	"github.com/kubectl-vzone/vzone/pkg/vfs"
)

// ReadCRDs returns the CustomResourceDefinitions under paths, and skips other objects. Finding none is an error.
func ReadCRDs(ctx context.Context, fsys vfs.FS, paths []string, limits manifest.Limits) ([]*schema.Definition, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	if slices.Contains(paths, source.StdinPath) {
		return nil, errors.New("CRDs cannot be read from standard input; name a file")
	}
	files, err := source.DiscoverFiles(ctx, source.Input{FS: fsys, Paths: paths})
	if err != nil {
		return nil, err
	}
	if err := fsys.PrefetchFiles(ctx, source.ListNames(files)); err != nil {
		return nil, err
	}
	var crds []*schema.Definition
	for _, file := range files {
		content, problem := file.ReadContent(limits)
		if problem != nil {
			return nil, fmt.Errorf("%s: %w", file.Name, problem)
		}
		for _, doc := range content.ParseDocuments(limits) {
			crds, err = appendCRDs(crds, doc)
			if err != nil {
				return nil, err
			}
		}
	}
	if len(crds) == 0 {
		return nil, fmt.Errorf("there is no CustomResourceDefinition in %s", strings.Join(paths, ", "))
	}
	return crds, nil
}

func appendCRDs(crds []*schema.Definition, doc *manifest.Document) ([]*schema.Definition, error) {
	if doc.Problem != nil {
		return nil, schema.NewNodeError(doc.GetRoot(), "%v", doc.Problem)
	}
	for _, c := range appendCandidates(nil, doc.GetRoot()) {
		if c.kind != "CustomResourceDefinition" {
			continue
		}
		crd, err := schema.ParseCRD(c.Root)
		if err != nil {
			return nil, schema.NewNodeError(c.Root, "%v", err)
		}
		crds = append(crds, crd)
	}
	return crds, nil
}
