package main

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// fileSet maps relative file names to contents.
type fileSet map[string]string

// replaceText applies the replacement pairs oldNew to every file in place, and returns s.
func (s fileSet) replaceText(oldNew ...string) fileSet {
	replacer := strings.NewReplacer(oldNew...)
	for name, text := range s {
		s[name] = replacer.Replace(text)
	}
	return s
}

// joinDocuments returns the files as one YAML stream, sorted by name.
func (s fileSet) joinDocuments() string {
	var texts []string
	for _, name := range slices.Sorted(maps.Keys(s)) {
		texts = append(texts, s[name])
	}
	return strings.Join(texts, "---\n")
}

func (s fileSet) writeFiles(directory string) {
	for name, text := range s {
		path := filepath.Join(directory, name)
		exitOnError(os.MkdirAll(filepath.Dir(path), 0o755))
		exitOnError(os.WriteFile(path, []byte(text), 0o644))
	}
}
