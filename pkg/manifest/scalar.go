package manifest

import (
	"encoding/base64"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

var quotedOrBlockStyles = yaml.DoubleQuotedStyle | yaml.SingleQuotedStyle | yaml.LiteralStyle | yaml.FoldedStyle

// resolveScalar returns the YAML 1.1 type and canonical text of n, as kubectl does, or Absent if kubectl rejects n.
func resolveScalar(n *yaml.Node) (Kind, string) {
	switch {
	case n.Style&yaml.TaggedStyle != 0:
		return resolveTaggedScalar(n)
	case n.Style&quotedOrBlockStyles != 0, n.Tag == yaml.NodeTagString && len(n.Value) > len("yes"):
		return String, n.Value
	}
	return resolvePlainScalar(n.Value)
}

func resolveTaggedScalar(n *yaml.Node) (Kind, string) {
	kind, text := resolvePlainScalar(n.Value)
	var matchesTag bool
	switch n.Tag {
	case yaml.NodeTagInt:
		matchesTag = kind == Int && !strings.Contains(n.Value, ".")
	case yaml.NodeTagFloat:
		matchesTag = kind == Int || kind == Float
	case yaml.NodeTagBool:
		matchesTag = kind == Bool
	case yaml.NodeTagNull:
		matchesTag = kind == Null
	case "!!binary":
		data, err := base64.StdEncoding.DecodeString(n.Value)
		kind, text = String, string(data)
		matchesTag = err == nil
	default:
		return String, n.Value
	}
	if !matchesTag {
		return Absent, ""
	}
	return kind, text
}

func resolvePlainScalar(text string) (Kind, string) {
	switch text {
	case "", "~", "null", "Null", "NULL":
		return Null, ""
	case "y", "Y", "yes", "Yes", "YES", "on", "On", "ON", "true", "True", "TRUE":
		return Bool, "true"
	case "n", "N", "no", "No", "NO", "off", "Off", "OFF", "false", "False", "FALSE":
		return Bool, "false"
	case ".nan", ".NaN", ".NAN", ".inf", ".Inf", ".INF", "+.inf", "+.Inf", "+.INF", "-.inf", "-.Inf", "-.INF":
		return Absent, "" // JSON cannot represent these
	}
	if strings.IndexByte("0123456789+-.", text[0]) < 0 || strings.Count(text, ".") > 1 {
		return String, text
	}
	digits := text
	if text[0] != '.' {
		digits = strings.ReplaceAll(text, "_", "")
	}
	if value, err := strconv.ParseInt(digits, 0, 64); err == nil {
		return Int, strconv.FormatInt(value, 10)
	}
	if bits, isBinary := strings.CutPrefix(digits, "0b"); isBinary { // kubectl allows a sign after it
		if value, err := strconv.ParseInt(bits, 2, 64); err == nil {
			return Int, strconv.FormatInt(value, 10)
		}
	}
	if value, err := strconv.ParseUint(digits, 0, 64); err == nil {
		return normalizeNumber(float64(value))
	}
	if value, err := strconv.ParseFloat(digits, 64); err == nil && strings.Trim(digits, "0123456789+-.eE_") == "" {
		return normalizeNumber(value)
	}
	return String, text
}

// normalizeNumber converts an integral value such as 4.0 to an integer, as a JSON round trip does.
func normalizeNumber(value float64) (Kind, string) {
	if integer, err := strconv.ParseInt(strconv.FormatFloat(value, 'f', -1, 64), 10, 64); err == nil {
		return Int, strconv.FormatInt(integer, 10)
	}
	return Float, strconv.FormatFloat(value, 'g', -1, 64)
}
