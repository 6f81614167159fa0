package schema

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/bspgen/bspgen/internal/diag"
	"github.com/bspgen/bspgen/internal/units"
)

// guide is the part of a schema that says what type each value should have. The schemas state
// alternatives as a list of types and never with oneOf, so each value has one guide.
type guide struct {
	Ref         string            `json:"$ref"`
	Type        oneOrMany         `json:"type"`
	Format      string            `json:"format"`
	Description string            `json:"description"`
	Enum        []json.RawMessage `json:"enum"`
	Properties  map[string]*guide `json:"properties"`
	Additional  *guide            `json:"additionalProperties"`
	Names       *guide            `json:"propertyNames"`
	Items       *guide            `json:"items"`
	Definitions map[string]*guide `json:"definitions"`
}

// UnmarshalJSON also accepts the schemas true and false, which give no guidance.
func (g *guide) UnmarshalJSON(text []byte) error {
	if text[0] != '{' {
		return nil
	}
	type plain guide
	return json.Unmarshal(text, (*plain)(g))
}

type oneOrMany []string

func (o *oneOrMany) UnmarshalJSON(text []byte) error {
	if text[0] == '"' {
		*o = oneOrMany{strings.Trim(string(text), `"`)}
		return nil
	}
	return json.Unmarshal(text, (*[]string)(o))
}

func (g *guide) allows(name string) bool { return slices.Contains(g.Type, name) }

func (g *guide) choices() []string {
	var names []string
	for _, raw := range g.Enum {
		names = append(names, strings.Trim(string(raw), `"`))
	}
	return names
}

// typist gives each scalar the type that its schema asks for. YAML's own guess is not used: it
// would make a number of a pin called 1E5, and text of a width typed as "32".
type typist struct {
	definitions map[string]*guide
	findings    *diag.List
	guides      map[*Node]*guide
}

func (t *typist) resolve(g *guide) *guide {
	switch {
	case g == nil:
		return &guide{}
	case g.Ref != "":
		return t.definitions[strings.TrimPrefix(g.Ref, "#/definitions/")]
	}
	return g
}

// value returns n in the form that the validator reads. Name words the value for findings.
func (t *typist) value(n *Node, g *guide, name string) any {
	g = t.resolve(g)
	t.guides[n] = g
	switch n.shape {
	case list:
		items := make([]any, len(n.items))
		for i, item := range n.items {
			items[i] = t.value(item, g.Items, name)
		}
		return items
	case mapping:
		return t.object(n, g)
	default:
		return t.scalar(n, g, name)
	}
}

func (t *typist) object(n *Node, g *guide) map[string]any {
	object := map[string]any{}
	kept := n.entries[:0]
	for _, e := range n.entries {
		child, known := g.Properties[e.Key]
		if !known {
			child = g.Additional
		}
		if e.Value == nil {
			// A list or a mapping with nothing in it yet is as good as absent.
			if want := t.resolve(child); known && want.Format == "" && !want.allows("integer") && (want.allows("array") || want.allows("object")) {
				continue
			}
			e.Value = &Node{at: e.At}
		}
		kept = append(kept, e)
		object[e.Key] = t.value(e.Value, child, "`"+e.Key+"`")
	}
	n.entries = kept
	if low, high := n.Get("min"), n.Get("max"); g.Properties["min"] != nil && low.OK() && high.OK() && low.number > high.number {
		t.reject(n, "`min` is %s, which is above `max`, %s", low.text, high.text)
	}
	return object
}

func (t *typist) scalar(n *Node, g *guide, name string) any {
	var err error
	switch {
	case g.Format == "frequency":
		var f units.Frequency
		f, err = units.ParseFrequency(n.text)
		n.number = int64(f)
	case g.Format == "duration":
		var d units.Duration
		d, err = units.ParseDuration(n.text)
		n.number = int64(d)
	case g.allows("integer"):
		if n.number, err = units.ParseInteger(n.text); err == nil {
			return json.Number(strconv.FormatInt(n.number, 10))
		}
		if g.allows("string") && !strings.ContainsAny(n.text[:min(1, len(n.text))], "0123456789") || g.allows("number") {
			err = nil
		}
	case g.allows("boolean"):
		if i := slices.Index([]string{"false", "true", "no", "yes", "off", "on"}, strings.ToLower(n.text)); i >= 0 {
			n.number = int64(i % 2)
			return n.number == 1
		}
	}
	switch {
	case err != nil && n.text == "":
		t.reject(n, "%s has no value", name)
	case err != nil:
		t.reject(n, "%s: %v", name, err)
	}
	for _, choice := range g.choices() {
		if strings.EqualFold(choice, n.text) {
			n.text = choice
		}
	}
	return n.text
}

func (t *typist) reject(n *Node, format string, args ...any) *diag.Finding {
	n.wrong = true
	return t.findings.Errorf(diag.Schema, n.at, format, args...)
}
