package boardspec

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/bspgen/bspgen/internal/source"
)

func TestBoardEnv(t *testing.T) {
	const sound = "<board_env version=\"17.1\" name=\"p\">\n<hardware dir=\"hw\" default=\"a\"></hardware>\n<platform name=\"arm32\"></platform>\n</board_env>"
	for _, c := range []struct {
		want  string
		edits []string
	}{
		{"", nil},
		{"1 error", []string{"17.1", "17.0.2"}},
		{"2 error", []string{"></hardware>", "/>"}},
		{"2 warning", []string{"></hardware>", "/>", "17.1", "2024.0"}},
		{"2 error", []string{`"a"`, `'a'`}},
		{"2 error", []string{"<hardware ", "<!-- <hardware dir=\"old\"> -->\n<hardware "}},
		{"4 error", []string{"<platform ", "<platform\n"}},
		{"2 error", []string{`"hw"`, `"hardware"`}},
		{"2 warning", []string{`"a"`, `"b"`}},
	} {
		files := fstest.MapFS{
			EnvFileName:          {Data: []byte(strings.NewReplacer(c.edits...).Replace(sound))},
			"hw/one/" + FileName: {Data: []byte(`<board name="a"/>`)},
		}
		env, findings := FindEnv(source.In(files, ".").Join("hw/one"))
		var got []string
		for _, f := range findings {
			got = append(got, fmt.Sprint(f.Line, " ", f.Severity))
		}
		if env == nil || strings.Join(got, ", ") != c.want {
			t.Errorf("%q: got %q, want %q", c.edits, got, c.want)
		}
	}
}
