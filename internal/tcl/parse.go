package tcl

import (
	"strconv"
	"strings"

	"github.com/bspgen/bspgen/internal/diag"
	"github.com/bspgen/bspgen/internal/source"
)

// Script is parsed Tcl. It may be run many times, but by one goroutine at a time.
type Script struct {
	commands []command
}

// place is where a piece of script stands. Text that was built at run time has no lines,
// and all of it is placed at the command that built it.
type place struct {
	lines  *source.Lines
	offset int
	built  bool
}

func (p place) add(n int) place {
	if !p.built {
		p.offset += n
	}
	return p
}

func (p place) pos() diag.Pos {
	if p.lines == nil {
		return diag.Pos{}
	}
	return p.lines.Pos(p.offset)
}

type command []word

// word is literal text, or else parts to substitute and join.
type word struct {
	at     place // of the text, inside any brace or quote
	text   string
	parts  []part
	expand bool
	// The text parsed as a script or as an expression, kept from its first use.
	script *Script
	expr   node
}

// part is a piece of text, a variable or a nested script.
type part struct {
	text     string
	variable bool
	index    []part // not nil for an array element
	script   *Script
}

// Parse reads text, which findings show as file.
func Parse(file, text string) (*Script, *diag.Finding) {
	script, err := parseFile(file, text)
	if err != nil {
		return nil, err.Finding()
	}
	return script, nil
}

func parseFile(file, text string) (*Script, *Error) {
	lines := source.NewLines(file, text)
	if conflict := lines.Conflict(); conflict != nil {
		return nil, &Error{Kind: Malformed, At: conflict.Pos, Message: conflict.Message, finding: conflict}
	}
	return parseScript(text, place{lines: lines})
}

// Read parses a file.
func Read(file source.Path) (*Script, *diag.Finding) {
	text, failure := file.Text()
	if failure != nil {
		return nil, failure
	}
	return Parse(file.String(), text)
}

func parseScript(text string, at place) (*Script, *Error) {
	p := parser{text: text, at: at}
	script := p.script(false)
	return script, p.err
}

// parser keeps its first error, after which it stands at the end of the text.
type parser struct {
	text  string
	at    place
	i     int
	depth int
	err   *Error
}

func (p *parser) fail(kind Failure, offset int, message string) {
	if p.err == nil {
		p.err = &Error{Kind: kind, At: p.at.add(offset).pos(), Message: message}
	}
	p.i = len(p.text)
}

func (p *parser) more() bool           { return p.i < len(p.text) }
func (p *parser) sees(s string) bool   { return strings.HasPrefix(p.text[p.i:], s) }
func (p *parser) in(set string) bool   { return p.more() && strings.IndexByte(set, p.text[p.i]) >= 0 }
func (p *parser) atContinuation() bool { return p.sees("\\\n") || p.sees("\\\r") }

// enter counts a level of nesting, and reports whether it is within the limit.
func (p *parser) enter() bool {
	if p.depth++; p.depth > MaxDepth {
		p.fail(Limit, p.i, "it nests deeper than "+strconv.Itoa(MaxDepth)+" levels")
	}
	return p.err == nil
}

func (p *parser) skip(set string) {
	for {
		switch {
		case p.in(set):
			p.i++
		case p.atContinuation():
			p.escape()
		default:
			return
		}
	}
}

const (
	blanks     = " \t\f\v"
	whiteSpace = blanks + "\r\n"
)

// script reads commands up to the end of the text or, if nested, up to the closing bracket.
func (p *parser) script(nested bool) *Script {
	script, start, ends := &Script{}, p.i, whiteSpace+";"
	if nested {
		ends = whiteSpace + ";]"
	}
	for p.skip(whiteSpace + ";"); p.more() && (!nested || !p.in("]")); p.skip(whiteSpace + ";") {
		if p.in("#") {
			p.comment()
			continue
		}
		c := make(command, 0, 4)
		for ; p.more() && !p.in(ends); p.skip(blanks) {
			c = append(c, p.word(ends))
		}
		script.commands = append(script.commands, c)
	}
	if nested && !p.more() {
		p.fail(Malformed, start-1, "this [ is never closed")
	} else if nested {
		p.i++
	}
	return script
}

func (p *parser) comment() {
	for p.more() && !p.in("\r\n") {
		if p.in(`\`) {
			p.escape()
		} else {
			p.i++
		}
	}
}

func (p *parser) word(ends string) word {
	var w word
	if p.sees("{*}") && p.i+3 < len(p.text) && strings.IndexByte(ends, p.text[p.i+3]) < 0 {
		w.expand = true
		p.i += 3
	}
	w.at = p.at.add(p.i + 1)
	switch {
	case p.in("{"):
		w.text = p.braced()
	case p.in(`"`):
		w.text, w.parts = p.quoted()
	default:
		w.at = p.at.add(p.i)
		w.text, w.parts = p.substitutions(ends, true)
	}
	if p.more() && !p.in(ends) && !p.atContinuation() {
		p.fail(Malformed, p.i, "text follows a closing brace or quote with no space between")
	}
	return w
}

// braced returns the text between balanced braces as it stands.
func (p *parser) braced() string {
	start := p.i
	for depth := 0; p.more(); p.i++ {
		switch p.text[p.i] {
		case '\\':
			p.i++
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				p.i++
				return p.text[start+1 : p.i-1]
			}
		}
	}
	p.fail(Malformed, start, "this { is never closed")
	return ""
}

func (p *parser) quoted() (string, []part) {
	start := p.i
	p.i++
	text, parts := p.substitutions(`"`, false)
	if p.more() {
		p.i++
	} else {
		p.fail(Malformed, start, "this quote is never closed")
	}
	return text, parts
}

// substitutions reads up to one of the bytes in ends. It returns plain text if it met nothing
// to substitute, and else parts.
func (p *parser) substitutions(ends string, bare bool) (string, []part) {
	var parts []part
	start := p.i
	for p.more() && !p.in(ends) && (!bare || !p.atContinuation()) {
		c := p.text[p.i]
		if c != '\\' && c != '$' && c != '[' {
			p.i++
			continue
		}
		if start < p.i {
			parts = append(parts, part{text: p.text[start:p.i]})
		}
		parts = append(parts, p.substitution())
		start = p.i
	}
	if parts == nil {
		return p.text[start:p.i], nil
	}
	if start < p.i {
		parts = append(parts, part{text: p.text[start:p.i]})
	}
	return "", parts
}

// substitution reads the escape, variable or nested script that the parser stands at.
func (p *parser) substitution() part {
	defer func() { p.depth-- }()
	switch {
	case !p.enter():
		return part{}
	case p.in(`\`):
		return part{text: p.escape()}
	case p.in("["):
		p.i++
		return part{script: p.script(true)}
	}
	p.i++
	if p.in("{") {
		return part{text: p.braced(), variable: true}
	}
	start := p.i
	for p.more() && (isNameByte(p.text[p.i]) || p.sees("::")) {
		if p.in(":") {
			p.i++
		}
		p.i++
	}
	if start == p.i {
		return part{text: "$"}
	}
	variable := part{text: p.text[start:p.i], variable: true}
	if p.in("(") {
		p.i++
		text, parts := p.substitutions(")", false)
		parts = append(parts, part{text: text})
		variable.index = parts
		if p.more() {
			p.i++
		} else {
			p.fail(Malformed, start, "this array index is never closed")
		}
	}
	return variable
}

func isNameByte(c byte) bool {
	return c == '_' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// escape reads a backslash sequence.
func (p *parser) escape() string {
	if p.i++; !p.more() {
		return `\`
	}
	if p.sees("\r\n") {
		p.i++
	}
	c := p.text[p.i]
	p.i++
	switch c {
	case '\n', '\r':
		for p.in(blanks) {
			p.i++
		}
		return " "
	case 'x':
		return p.code("x", 16, 2)
	case 'u':
		return p.code("u", 16, 4)
	case '0', '1', '2', '3', '4', '5', '6', '7':
		p.i--
		return p.code("", 8, 3)
	}
	if k := strings.IndexByte("abfnrtv", c); k >= 0 {
		return "\a\b\f\n\r\t\v"[k : k+1]
	}
	return p.text[p.i-1 : p.i]
}

// code reads a character given by its number, or returns otherwise if no digit follows.
func (p *parser) code(otherwise string, base, digits int) string {
	for n := min(digits, len(p.text)-p.i); n > 0; n-- {
		if value, err := strconv.ParseUint(p.text[p.i:p.i+n], base, 16); err == nil {
			p.i += n
			return string(rune(value))
		}
	}
	return otherwise
}
