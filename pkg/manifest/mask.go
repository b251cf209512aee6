package manifest

import (
	"slices"
	"strings"
)

// FieldFinder returns the nodes below a document's root whose values must be hidden although they are not secrets.
type FieldFinder func(root Node) []Node

// GetRedactedText returns the file's text with every secret replaced, for display in a patch. An encoded install-config
// is replaced by its decoded text.
func (f *File) GetRedactedText() string { return f.MaskFields(func(Node) []Node { return nil }) }

// MaskFields is like GetRedactedText, but also hides the values that findPrivate returns.
func (f *File) MaskFields(findPrivate FieldFinder) string {
	var out strings.Builder
	offset := 0
	// Between the values are keys, layout and comments, and a comment may contain an old password.
	copyText := func(end int, isSensitive bool) {
		for line := range strings.Lines(f.Text[offset:max(offset, end)]) {
			out.WriteString(maskComment(line, isSensitive))
		}
		offset = max(offset, end)
	}
	for _, doc := range f.ParseDocuments(LocalLimits) {
		copyText(doc.start, true) // possibly a Secret that is commented out
		isSensitive := doc.isSensitive()
		for _, mask := range doc.computeMasks(findPrivate) {
			if mask.Start >= offset { // an alias repeats the offsets of its anchor
				copyText(mask.Start, isSensitive)
				out.WriteString(mask.Text)
				offset = mask.End
			}
		}
		copyText(doc.end, isSensitive)
	}
	copyText(len(f.Text), true)
	return out.String()
}

// maskComment hides the comment of line entirely if isSensitive is set or the comment resembles a secret.
func maskComment(line string, isSensitive bool) string {
	code, comment, found := strings.Cut(line, "#")
	text := strings.TrimRight(comment, "\r\n")
	if !found || strings.TrimSpace(text) == "" {
		return line
	}
	masked := RedactText(text)
	if isSensitive || hasSecretWord(text) || secretCommentPattern().MatchString(text) {
		masked = " " + RedactedText
	}
	return code + "#" + masked + comment[len(text):]
}

// IsInstallConfig reports whether the document is embedded as an install-config, or has the top-level form of one.
func (d *Document) IsInstallConfig() bool {
	root := d.GetRoot().IgnoreKeyCase()
	kind := root.Get("kind").GetText()
	return d.File.host.GetKey() == InstallConfigKey || kind == "InstallConfig" ||
		kind == "" && (root.Get("platform").GetKind() != Absent || root.Get("baseDomain").IsPresent())
}

// isSensitive reports whether the document is an install-config or a Secret, or contains a secret.
func (d *Document) isSensitive() bool {
	return d.IsInstallConfig() || d.GetRoot().Get("kind").GetText() == "Secret" || d.GetRoot().IsSecret() ||
		slices.Contains(d.getSecretFlags(), true)
}

// computeMasks returns the splices that hide the document's secrets, sorted by offset.
func (d *Document) computeMasks(findPrivate FieldFinder) (masks []Splice) {
	for _, warning := range d.Warnings {
		if warning.Kind == DuplicateKey || warning.Kind == DroppedText || warning.Kind == MergeOverrides {
			return d.maskDocument() // some of its text belongs to no node
		}
	}
	if d.Problem != nil || d.isPrivateKeyBody() {
		return d.maskDocument()
	}
	isPrivate := map[uint32]bool{}
	for _, n := range findPrivate(d.GetRoot()) {
		isPrivate[n.index] = true
	}
	var visitNode func(n Node)
	visitNode = func(n Node) {
		start := int(n.getCell().valueOffset)
		isHidden := n.IsSecret() || isPrivate[n.index]
		switch {
		// The first condition matches a key without a value in a flow map.
		case isPrivate[n.index] && n.GetKind() == Null && n.isInFlowCollection() && n.GetParent().GetKind() == Map,
			n.hasSecretInKey() || RedactText(n.GetKey()) != n.GetKey():
			end := max(n.findKeyEnd(), n.findValueEnd())
			masks = append(masks, Splice{int(n.getCell().keyOffset), end, RedactedText})
		case isHidden && n.isInFlowCollection():
			masks = append(masks, Splice{start, n.findValueEnd(), n.formatMask(findPrivate)})
		case isHidden && (!n.IsEmpty() || n.findValueEnd() > start && n.GetRawText() == ""):
			masks = append(masks, Splice{start, d.File.findLineEnd(n.findValueEnd()), n.formatMask(findPrivate)})
		case isHidden && n.GetKind() == Null && hasHashPrefix(d.File.Text, start):
			masks = append(masks, Splice{start, d.File.findLineEnd(start), " # " + RedactedText})
		case n.IsScalar() && RedactText(n.GetText()) != n.GetText():
			masks = append(masks, Splice{start, n.findValueEnd(), RedactedText})
		case n.GetKind() == String && !d.hasAnchors && strings.Contains(n.GetText(), "#") && n.isSingleLine():
			// An identity splice keeps maskComment from treating this # as a comment.
			masks = append(masks, Splice{n.findValueStart(), n.findValueEnd(), n.GetRawText()})
		default:
			for child := range n.IterateChildren() {
				visitNode(child)
			}
		}
	}
	visitNode(d.GetRoot())
	sortSplices(masks)
	return masks
}

func (n Node) isSingleLine() bool { return !strings.ContainsAny(n.GetRawText(), "\r\n") }

func (d *Document) maskDocument() []Splice {
	return []Splice{{d.start, d.start + len(strings.TrimRight(d.GetText(), "\r\n")), "# " + RedactedText}}
}

func (n Node) formatMask(findPrivate FieldFinder) string {
	if n.GetKind() == String && n.IsEmpty() && n.GetRawText() != "" {
		return n.GetRawText()
	}
	embedded, err := n.DecodeEmbeddedFile(n.GetParent().GetKey() == "data")
	if n.GetKey() != InstallConfigKey || err != nil {
		return RedactedText
	}
	header := "| # shown decoded"
	if embedded.hasVisibleLines() {
		header = "|"
	}
	lines := strings.TrimRight(strings.ReplaceAll(embedded.MaskFields(findPrivate), "\r\n", "\n"), "\n")
	return header + strings.ReplaceAll("\n"+lines, "\n", detectStyle(n.doc).newline+n.getIndent()+"  ")
}
