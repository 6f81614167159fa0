package xmlpos

import (
	"strings"
	"testing"

	"github.com/bspgen/bspgen/internal/diag"
)

const sample = "<?xml version='1.0' encoding='ISO-8859-1'?>\r\n<!-- é -->\r\n<a:top>\r\n <é/><b x = '1>\"'\r\n  a:y=\"&lt;\">one <![CDATA[<two>]]></b>\r\n</a:top>\r\n"

func TestElementsAndAttributesArePlaced(t *testing.T) {
	root, failure := Parse("f", sample)
	if failure != nil {
		t.Fatal(failure.Message)
	}
	b := root.Find("b")
	y, _ := b.Attr("y")
	if b.At.String() != "f:4:6" || y.At.String() != "f:5:3" || sample[y.Start:y.End] != "&lt;" || y.Value != "<" ||
		b.Text() != "one <two>" || sample[b.Close:b.End] != "</b>" || root.Find("b", "c", "d").Get("x") != "" {
		t.Errorf("got %+v", b)
	}
}

func TestMalformedXML(t *testing.T) {
	for text, want := range map[string]string{
		"":                       "f:1:1",
		"<a>\n<b>\n</a>":         "f:3:1",
		"<a>\n<b x='1":           "f:2:1",
		"<a>\n<b/>\n":            "f:2:5",
		"<a/>\n<b/>":             "f:2:1",
		"<a/>\n text":            "f:2:2",
		"<a x='1'\n x='2'/>":     "f:2:2",
		"<a>\n R&D</a>":          "f:2:4",
		"<a>\n<<<<<<< HEAD\n</a": "f:2:1",
	} {
		if _, failure := Parse("f", text); failure == nil || failure.Rule != diag.Syntax || failure.String() != want {
			t.Errorf("%q: got %+v, want a syntax finding at %s", text, failure, want)
		}
	}
	if _, failure := Parse("f", strings.Repeat("<a>", 1e6)); failure == nil || failure.Rule != diag.Limit {
		t.Errorf("deep nesting gave %+v", failure)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample)
	f.Fuzz(func(t *testing.T, text string) {
		root, failure := Parse("f", text)
		if failure != nil {
			return
		}
		for _, a := range root.Attrs {
			if raw := text[a.Start:a.End]; !strings.ContainsAny(raw, "&\r") && raw != a.Value {
				t.Errorf("%s is %q, but its offsets give %q", a.Name, a.Value, raw)
			}
		}
	})
}
