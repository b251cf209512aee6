package zones

import (
	"cmp"
	"path"
	"strings"
	"sync"

	"github.com/kubectl-vzone/vzone/pkg/finding"
	"github.com/kubectl-vzone/vzone/pkg/loader"
	"github.com/kubectl-vzone/vzone/pkg/model"
)

// Namer gives each cluster of a workspace a unique display name. It is safe for concurrent use.
type Namer struct{ getIndex func() nameIndex }

type nameIndex struct {
	// entries has the objects whose name is not unique.
	entries map[*model.Object]loader.Entry
	// counts has the number of objects with one name, in the workspace and in each directory.
	counts map[qualifiedName]int
}

// qualifiedName is the name of an object in one directory or, if that is empty, in any.
type qualifiedName struct {
	finding.Subject
	directory string
}

// NewNamer returns a namer that indexes w on first use.
func NewNamer(w *loader.Workspace) *Namer {
	return &Namer{sync.OnceValue(func() nameIndex {
		index := nameIndex{map[*model.Object]loader.Entry{}, map[qualifiedName]int{}}
		for _, entry := range w.Entries {
			index.counts[qualifiedName{Subject: entry.GetObject().GetSubject()}]++
		}
		for _, entry := range w.Entries {
			if subject := entry.GetObject().GetSubject(); index.counts[qualifiedName{Subject: subject}] > 1 {
				index.entries[entry.GetObject()] = entry
				index.counts[qualifiedName{subject, path.Dir(entry.Unit.Key)}]++
			}
		}
		return index
	})}
}

// GetClusterName returns the name of the cluster that entry belongs to. If that is unknown, isCluster is false, and
// name is the location of entry if another object has the same name.
func (n *Namer) GetClusterName(entry loader.Entry) (name string, isCluster bool) {
	if owner := getMachines(entry).Cluster; owner != nil {
		return n.formatName(owner, entry), true
	}
	if _, isAmbiguous := n.getIndex().entries[entry.GetObject()]; isAmbiguous {
		return n.formatLocation(entry), false
	}
	return "", false
}

// formatName returns the name of the cluster that owner represents. member is a resource of that cluster.
func (n *Namer) formatName(owner model.Resource, member loader.Entry) string {
	subject := owner.GetObject().GetSubject()
	entry, isAmbiguous := n.getIndex().entries[owner.GetObject()]
	if !isAmbiguous {
		entry = member
	}
	name := strings.TrimPrefix(subject.Namespace+"/"+subject.Name, "/")
	if provider, ok := owner.(model.ClusterIDProvider); ok {
		name = provider.GetClusterID(entry.Scope)
		isAmbiguous = isAmbiguous || entry.Scope.ID != model.ScopeID{}
	}
	switch {
	case name == "":
		return n.formatLocation(entry)
	case isAmbiguous:
		return name + " (" + n.formatLocation(entry) + ")"
	}
	return name
}

// formatLocation returns the root of entry. For a plain file it returns the directory, if that is unambiguous.
func (n *Namer) formatLocation(entry loader.Entry) string {
	id := entry.Scope.ID
	if id.Root != "" {
		return id.Root + id.Containers
	}
	fileName := cmp.Or(entry.Unit.Key, entry.Unit.Name)
	directory := path.Dir(fileName)
	if directory == "." || n.getIndex().counts[qualifiedName{entry.GetObject().GetSubject(), directory}] > 1 {
		return fileName + id.Containers
	}
	return directory + id.Containers
}
