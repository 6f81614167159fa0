// Package quote keeps users' text as text in the languages that bspgen writes.
package quote

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
)

var (
	bareWord   = regexp.MustCompile(`^[\w.:/+-]+$`)
	bracedWord = regexp.MustCompile(`^[ -\[\]-z|~]*$`) // printable ASCII but for backslash and braces
	markup     = regexp.MustCompile("[\\\\`*_\\[\\]<>|&#!~@$]")
)

// Tcl writes text as one word that a Tcl interpreter takes literally.
func Tcl(text string) string {
	switch {
	case bareWord.MatchString(text):
		return text
	case bracedWord.MatchString(text) && text != "*":
		return "{" + text + "}"
	}
	var word strings.Builder
	for _, r := range text {
		if bareWord.MatchString(string(r)) || r > 0xffff {
			word.WriteRune(r)
		} else {
			fmt.Fprintf(&word, `\u%04x`, r)
		}
	}
	return word.String()
}

// Markdown writes text on one line, with no markup, link or mention left in it.
func Markdown(text string) string { return markup.ReplaceAllString(Line(text), `\$0`) }

// Line replaces line ends and other control characters with spaces, so that text cannot leave a
// comment or steer a terminal.
func Line(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.In(r, unicode.Zl, unicode.Zp, unicode.Bidi_Control) {
			return ' '
		}
		return r
	}, text)
}

// Lines is Line for text that may keep its line feeds.
func Lines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = Line(line)
	}
	return strings.Join(lines, "\n")
}
