package schema

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/bspgen/bspgen/internal/diag"
	"github.com/bspgen/bspgen/internal/source"
	"github.com/bspgen/bspgen/internal/units"
)

func load(text string) (*Node, diag.List) {
	return Load(source.In(fstest.MapFS{"b.yaml": {Data: []byte(text)}}, "").Join("b.yaml"), Board)
}

const clean = `name: b
clocks: {sample: 65 MHz}
channels:
  - {id: a, from: external, clock: sample, width: 32, fifo: {depth: 4096}}
`

func TestFilesAsPeopleSaveThem(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(clean)
	for name, text := range map[string]string{
		"CRLF":           strings.ReplaceAll(clean, "\n", "\r\n"),
		"mark":           "\ufeff" + clean,
		"UTF-16":         utf16,
		"Latin-1":        "# caf\xe9\n" + clean,
		"documents":      "---\n" + clean + "---\n",
		"numbers":        strings.NewReplacer("65 MHz", "65e6", "4096", "4_096", "32", `"32"`).Replace(clean),
		"empty sections": clean + "cards:\nworkload:\n",
		"merge":          "anchors: [&w {width: 32, id: other}]\n" + strings.Replace(clean, "width: 32", "<<: *w", 1),
	} {
		root, findings := load(text)
		if len(findings) > 0 {
			t.Errorf("%s: %v", name, findings)
			continue
		}
		c := root.Get("channels").Items()[0]
		if root.Get("clocks").Get("sample").Frequency() != 65*units.MHz || c.Get("id").Text() != "a" ||
			c.Get("width").Int() != 32 || c.Get("fifo").Get("depth").Int() != 4096 {
			t.Errorf("%s: misread", name)
		}
	}
}

func TestEachMistakeGetsOneFinding(t *testing.T) {
	_, findings := load(`name: b
name: c
clocks:
  sample: 65,5 MHz
  2fast: 1 GHz
channels:
  - id: a b
    widht: 32
    clock: sample
    coding: two-complement
    fifo: {depth: 1, sync_stages: many}
  - {id: c, width: 1e6, fifo: 16}
workload:
  kernel_clock: {min: 160 MHz, max: 120 MHz}
  kernels:
    - {name: k, gap: 50, launches: }
`)
	var got []string
	for _, f := range findings.Sorted() {
		got = append(got, fmt.Sprintf("%d:%d %s: %.44s | %.31s", f.Line, f.Column, f.Rule, f.Message, f.Fix))
	}
	want := []string{
		"2:1 syntax: duplicate key `name`; it is first given on l | remove or rename one of the two",
		"4:11 schema: `sample`: \"65,5 MHz\" is ambiguous, as a comm | ",
		"5:3 schema: `2fast` cannot be a name here | use letters, digits and `_`, st",
		"7:9 schema: `id` cannot be `a b` | use letters, digits and `_`, st",
		"8:5 schema: unknown key `widht` | did you mean `width`?",
		"10:13 schema: `coding` cannot be `two-complement` | did you mean `twos-complement`?",
		"11:19 schema: `depth` is 1, but must be at least 2 | ",
		"11:35 schema: `sync_stages`: \"many\" is not a value such as | ",
		"12:5 schema: an entry of `channels` needs the key `clock` | add `clock`: the name of the cl",
		"12:20 limit: `width` is 1e6, above the limit of 8192 | ",
		"12:31 schema: `fifo` must be a mapping of keys | {depth: 4096}, or {depth: auto}",
		"14:17 schema: `min` is 160 MHz, which is above `max`, 120  | ",
		"16:22 schema: `gap`: \"50\" has no unit; add ns, us, ms or s | ",
		"16:26 schema: `launches` has no value | ",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestUnreadableFilesNameTheCause(t *testing.T) {
	bomb := "a0: &a0 [x, x]\n"
	for i := range 25 {
		bomb += fmt.Sprintf("a%d: &a%d [*a%d, *a%d]\n", i+1, i+1, i, i)
	}
	for text, want := range map[string]string{
		"":                              "1:1: error: the file is empty",
		"- a\n":                         "must be a mapping",
		"clocks:\n\ts: 1 MHz\n":         "2:1: error: a tab is used as indentation",
		"name: a\n---\nname: b\n":       "3:1: error: the file holds a second YAML document",
		"name: a\n<<<<<<< HEAD\nb: 1\n": "2:1: error: the file holds a merge conflict",
		"name:\u00a0a\ncarrier: b\n":    "1:6: error: this is a no-break space",
		"```yaml\nname: a\n```\n":       "1:1: error: this line is the fence",
		"a: &a [*a]\n":                  "[limit]",
		bomb:                            "[limit]",
		strings.Repeat("[", 50_000):     "[limit]",
	} {
		if _, findings := load(text); len(findings) != 1 || !strings.Contains(findings[0].Error(), want) {
			t.Errorf("%.30q: got %v, want %q", text, findings, want)
		}
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(clean)
	f.Add("workload: {kernels: [{name: k, args: {a: -1.5}, global_size: [1, 2]}], defines: {A: }}\n")
	f.Fuzz(func(t *testing.T, text string) {
		_, findings := load(text)
		for _, finding := range findings {
			if finding.Line < 1 || finding.Column < 1 {
				t.Errorf("no position: %v", finding)
			}
		}
	})
}
