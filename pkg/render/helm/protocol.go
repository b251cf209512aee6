package helm

// These types cross the boundary to the worker process.

// ChartFiles is a chart with its subcharts, as plain files.
type ChartFiles struct {
	Files     []ChartFile
	Subcharts []ChartFiles
}

// ChartFile is one file of a chart. ID is its index among the files of the top-level chart and all subcharts.
type ChartFile struct {
	ID   int
	Name string
	Data []byte
}

// Syntax is the format of one source of values.
type Syntax uint8

// The formats. The last three are those of Helm's --set, --set-string and --set-literal.
const (
	SyntaxYAML Syntax = iota
	SyntaxJSON
	SyntaxSet
	SyntaxSetString
	SyntaxSetLiteral
)

// ValuesText is one source of values.
type ValuesText struct {
	Syntax Syntax
	Text   string
}

// Request is one rendering of a chart.
type Request struct {
	ChartDigest string
	// Chart is sent only after a response with NeedsChart.
	Chart *ChartFiles
	Options
	Values         []ValuesText
	MaxOutputBytes int
	// TracesLines requests the Lines of each document.
	TracesLines bool
	// ProbedPath, if set, is the path of a value to alter, which shows what the value sets.
	ProbedPath []string
}

// Options are the settings of a release other than its values.
type Options struct {
	Name, Namespace, KubeVersion string
	APIVersions                  []string
	// ReplacedDefaultsCount is the number of leading sources of values that replace the chart's own values.yaml.
	ReplacedDefaultsCount  int
	SkipsSchema, SkipsCRDs bool
}

// Response is the result of a [Request].
type Response struct {
	NeedsChart          bool
	Documents           []Document
	MissingDependencies []Dependency
	CallsLookup         bool
	// UncheckedSchemaIDs are the values schemas that could not be compiled offline.
	UncheckedSchemaIDs []int
	Failure            *Failure
}

// Document is one rendered object.
type Document struct {
	TemplateID int
	Text       string
	Lines      []Line
}

// Line is the origin of one line of a [Document].
type Line struct {
	TemplateLine int
	HasAction    bool
	// HasEmptyAction is set if an action on the line printed nothing, and HasSkippedBlock if a block after it did.
	HasEmptyAction, HasSkippedBlock bool
}

// Dependency is an enabled dependency that the chart does not contain.
type Dependency struct {
	// MetadataID is the Chart.yaml that lists it.
	MetadataID int
	// Name is its alias, if it has one. Values is JSON.
	Name, Repository, Version, Values string
}

// Failure is why a chart does not render. Its Message quotes no value.
type Failure struct {
	Message string
	// FileID and Line locate it in the chart, unless ValuesIndex or ValuesPath locates it in the values.
	FileID, Line int
	// ValuesIndex is 1-based.
	ValuesIndex int
	ValuesPath  []string
	// DependsOnValues is set if other values could make the chart render.
	DependsOnValues, IsLimit bool
}
