package manifest

import (
	"strings"
	"sync"
	"sync/atomic"

	"github.com/kubectl-vzone/vzone/pkg/internal/parallel"
)

// Document is one YAML or JSON document of a file.
type Document struct {
	File *File
	// Problem is set if the document could not be parsed. The root is then null and positioned at the error.
	Problem *Problem
	// Warnings lists constructs that kubectl accepts silently but that are almost certainly mistakes.
	Warnings []ParseWarning

	start, end   int
	cells        []cell
	indirectKeys map[uint32]span // by cell index, the keys that are not verbatim in the file
	extraText    string          // decoded text that is not verbatim in the file

	secretFlags []bool
	secretsOnce sync.Once

	isJSON      bool
	hasAnchors  bool
	isWholeFile bool // the only value is the entire text of the file
}

// Problem describes why a document could not be read. Message never quotes the input.
type Problem struct {
	Cause   Cause
	Message string
	offset  int
}

func (p *Problem) Error() string { return p.Message }

// IsError reports whether the input is wrong, as opposed to unknown.
func (p *Problem) IsError() bool { return p.Cause < Inaccessible }

// Cause is the kind of a Problem.
type Cause uint8

// The causes of a Problem.
const (
	InvalidSyntax Cause = iota
	LimitExceeded
	Unreadable
	// Inaccessible is not an error in the input: vzone cannot read it, or is not permitted to.
	Inaccessible
	// UnrenderedTemplate is not an error in the input: another tool must render the text into a manifest.
	UnrenderedTemplate
	// Cyclic is a cycle of references that was followed once, so nothing is left unchecked.
	Cyclic
)

// ParseWarning marks a node whose parsed value differs from what its text suggests.
type ParseWarning struct {
	Kind ParseWarningKind
	Node Node
	// RelatedPosition is the value that was overridden, or the text that was dropped.
	RelatedPosition Position
}

// ParseWarningKind classifies a ParseWarning.
type ParseWarningKind uint8

// The kinds of ParseWarning.
const (
	DuplicateKey        ParseWarningKind = iota // the last of two equal keys takes effect
	MergeOverrides                              // << after an explicit key overrides it
	DroppedText                                 // text after the document is ignored
	SuspiciousCharacter                         // a value has an invisible, typographic, invalid or control character
	TruncatedValue                              // part of a plain value was parsed as a tag, an anchor or a comment
)

// GetRoot returns the document's root node.
func (d *Document) GetRoot() Node { return Node{doc: d} }

// GetLine returns the 1-based line of d.File on which the document starts.
func (d *Document) GetLine() int { return d.File.findLineIndex(d.start) + 1 }

// GetText returns the document as written.
func (d *Document) GetText() string { return d.File.Text[d.start:d.end] }

func (d *Document) getSpanText(s span) string {
	source := d.File.Text
	if size := uint32(len(source)); s.start >= size {
		return d.extraText[s.start-size : s.start-size+s.length]
	}
	return source[s.start : s.start+s.length]
}

func (d *Document) getCellKey(index uint32) string {
	c := &d.cells[index]
	start := c.keyOffset
	if c.flags&hasIndirectKey != 0 {
		return d.getSpanText(d.indirectKeys[index])
	} else if c.flags&hasQuotedKey != 0 {
		start++
	}
	return d.File.Text[start:][:c.keyLength]
}

func (d *Document) setProblem(problem *Problem) {
	offset := uint32(min(max(problem.offset, d.start), d.end))
	d.Problem = problem
	d.Warnings = nil
	d.cells = []cell{{kind: Null, valueOffset: offset, keyOffset: offset}}
}

// NewFailedDocument returns a placeholder document with problem for the unreadable file name.
func NewFailedDocument(name string, problem *Problem) *Document {
	doc := &Document{File: &File{Name: name}}
	doc.setProblem(problem)
	return doc
}

// NewProblemDocument returns a placeholder document that reports problem at the position of n.
func (n Node) NewProblemDocument(problem *Problem) *Document {
	doc := &Document{File: n.doc.File, start: n.doc.start, end: n.doc.end}
	located := *problem
	located.offset = int(n.getCell().valueOffset)
	doc.setProblem(&located)
	return doc
}

// GetHelmSource returns the template that Helm rendered the node from, or "".
func (n Node) GetHelmSource() string {
	if host := n.doc.File.host; host.doc != nil {
		return host.GetHelmSource()
	}
	if source, found := strings.CutPrefix(strings.TrimLeft(n.doc.GetText(), whitespace), "# Source: "); found {
		return source[:findAnyByte(source, 0, "\r\n")]
	}
	return ""
}

// documentsPerBatch is large enough that a small file is parsed on one goroutine.
const documentsPerBatch = 32

// ParseDocuments returns the file's non-empty documents. An invalid document has a Problem, and the following ones are
// still parsed. A file that exceeds limits yields a single document with a Problem.
func (f *File) ParseDocuments(limits Limits) []*Document {
	docs, yamlOffset := f.splitJSON(limits.MaxFileDocuments)
	docs = append(docs, f.splitYAML(yamlOffset, limits.MaxFileDocuments-len(docs))...)
	problem := f.checkFileLimits(docs, limits)
	if problem != nil {
		return f.rejectFile(problem)
	}
	var expandedNodes atomic.Int64 // of the documents with anchors, which the estimate does not bound
	docs = parallel.CollectBatches(docs, documentsPerBatch, func(batch []*Document) []*Document {
		kept := batch[:0]
		for _, doc := range batch {
			if expandedNodes.Load() > int64(limits.MaxFileNodes) {
				break
			}
			if doc.Problem == nil {
				doc.parseWithinLimits(limits)
			}
			if doc.hasAnchors {
				expandedNodes.Add(int64(len(doc.cells)))
			}
			if doc.Problem != nil || doc.isJSON || doc.GetRoot().IsPresent() || len(doc.Warnings) > 0 {
				kept = append(kept, doc)
			}
		}
		return kept
	})
	if expandedNodes.Load() > int64(limits.MaxFileNodes) {
		return f.rejectFile(NewNodeLimitProblem("file, with its aliases expanded,", limits.MaxFileNodes))
	}
	return docs
}

func (f *File) rejectFile(problem *Problem) []*Document {
	doc := &Document{File: f, end: len(f.Text)}
	doc.setProblem(problem)
	return []*Document{doc}
}

// maxUncountedBytes is the size up to which a document is too small to need a node estimate.
const maxUncountedBytes = 64 << 10

func (d *Document) parseWithinLimits(limits Limits) {
	if len(d.GetText()) > limits.MaxDocumentBytes {
		d.setProblem(NewSizeProblem("document", limits.MaxDocumentBytes))
		return
	}
	if len(d.GetText()) > maxUncountedBytes {
		nodeCount := EstimateNodes(d.GetText(), limits.MaxDocumentNodes)
		if nodeCount > limits.MaxDocumentNodes {
			d.setProblem(NewNodeLimitProblem("document", limits.MaxDocumentNodes))
			return
		}
		release := ReserveNodes(nodeCount)
		defer release()
	}
	if d.isJSON {
		d.parseJSON()
	} else {
		d.parseYAML()
	}
}

const (
	documentSeparator = "---"
	byteOrderMark     = "\uFEFF"
)

// splitYAML splits the text from offset start as kubectl does: at every line that begins with ---. It stops once it has
// more than maxDocuments documents.
func (f *File) splitYAML(start, maxDocuments int) []*Document {
	var docs []*Document
	// A leading separator, which ends no document, is passed to the parser with the next document.
	for isLeading := true; start < len(f.Text) && len(docs) <= maxDocuments; {
		if strings.HasPrefix(f.Text[start:], documentSeparator) {
			line, _, _ := strings.Cut(f.Text[start:], "\n")
			rest := strings.TrimSpace(line[len(documentSeparator):])
			if isLeading {
				// The parser accepts no other white space.
				rest = strings.Trim(line[len(documentSeparator):], whitespace)
			}
			if rest != "" && (rest[0] != '#' || isLeading && line[len(documentSeparator)] == '#') {
				doc := &Document{File: f, start: start, end: start + len(line)}
				doc.setProblem(&Problem{Message: "only a plain space and a comment may follow --- on its line"})
				docs = append(docs, doc)
			}
			// The parser also ends a comment at other line breaks, and the text after one belongs to the document.
			breakIndex := strings.IndexAny(strings.TrimSuffix(line, "\r"), parserLineBreaks)
			if !isLeading || breakIndex < 0 || !strings.Contains(line[:breakIndex], "#") {
				start += len(line) + 1
				isLeading = !isLeading
				continue
			}
		}
		end := len(f.Text)
		if i := strings.Index(f.Text[start:], "\n"+documentSeparator); i >= 0 {
			end = start + i + 1
		}
		text := strings.TrimPrefix(f.Text[start:end], byteOrderMark)
		docs = append(docs, &Document{File: f, start: end - len(text), end: end})
		start = end
		isLeading = false
	}
	return docs
}
