package schema

import (
	_ "embed"
	"fmt"
	"strings"
	"sync"

	"github.com/kubectl-vzone/vzone/pkg/manifest"
)

// Library is a YAML map of named built-in schemas. It is parsed on first use.
type Library struct {
	getDefinitions func() manifest.Node
	imports        []*Library

	mutex        sync.Mutex
	schemaByName map[string]*Schema
}

//go:embed common.yaml
var commonText string

var commonLibrary = newLibrary(commonText, nil)

// NewLibrary returns a library for text. A $ref resolves to a definition in text, in common.yaml or in imports.
func NewLibrary(text string, imports ...*Library) *Library {
	return newLibrary(text, append([]*Library{commonLibrary}, imports...))
}

func newLibrary(text string, imports []*Library) *Library {
	definitions := sync.OnceValue(func() manifest.Node { return parseLibrary(text).GetRoot() })
	return &Library{getDefinitions: definitions, imports: imports, schemaByName: map[string]*Schema{}}
}

func parseLibrary(text string) *manifest.Document {
	doc := (&manifest.File{Text: text}).ParseDocuments(manifest.LocalLimits)[0]
	if doc.Problem != nil {
		panic(fmt.Sprintf("schema: line %d: %v", doc.GetRoot().GetPosition().Line, doc.Problem))
	}
	return doc
}

// DefineKind returns the definition of kind, with the preferred version first in versions. Each version uses the schema
// named KIND.VERSION if that exists, and otherwise the schema named KIND.
func (l *Library) DefineKind(group, kind string, versions ...string) Definition {
	definition := Definition{Group: group, Kind: kind, Plural: strings.ToLower(kind) + "s"}
	if strings.HasSuffix(kind, "s") {
		definition.Plural = strings.ToLower(kind) + "es"
	}
	for _, version := range versions {
		getSchema := sync.OnceValue(func() *Schema {
			if l.hasDefinition(kind + "." + version) {
				return l.GetSchema(kind + "." + version)
			}
			return l.GetSchema(kind)
		})
		definition.Versions = append(definition.Versions, Version{Name: version, GetSchema: getSchema})
	}
	return definition
}

// SetShortNames returns a copy of d with shortNames.
func (d Definition) SetShortNames(shortNames ...string) Definition {
	d.ShortNames = shortNames
	return d
}

// SetClusterScope returns a cluster-scoped copy of d.
func (d Definition) SetClusterScope() Definition {
	d.IsClusterScoped = true
	return d
}

// NewSchemaLoader returns a function that loads the named schema once.
func (l *Library) NewSchemaLoader(name string) func() *Schema {
	return sync.OnceValue(func() *Schema { return l.GetSchema(name) })
}

// GetSchema returns the named schema. It panics if the library, which is compiled in, is invalid or does not define
// name.
func (l *Library) GetSchema(name string) *Schema {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.resolveSchema(name)
}

func (l *Library) resolveSchema(name string) *Schema {
	if s := l.schemaByName[name]; s != nil {
		return s
	}
	if definition := l.getDefinitions().Get(name); definition.IsPresent() {
		s := loadSchema(definition, nil, l.resolveSchema)
		l.schemaByName[name] = s
		return s
	}
	for _, imported := range l.imports {
		if imported.hasDefinition(name) {
			return imported.GetSchema(name)
		}
	}
	panic("schema: no definition of " + name)
}

func (l *Library) hasDefinition(name string) bool { return l.getDefinitions().Get(name).IsPresent() }
