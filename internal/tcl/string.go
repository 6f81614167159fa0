package tcl

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Match reports whether text fits a pattern in which * stands for any text and ? for any byte.
// Brackets stand for themselves, as they do in Quartus's node names.
func Match(pattern, text string) bool {
	p, t, star, resume := 0, 0, -1, 0
	for t < len(text) {
		escaped := p+1 < len(pattern) && pattern[p] == '\\'
		switch {
		case escaped && pattern[p+1] == text[t]:
			p, t = p+2, t+1
		case p < len(pattern) && pattern[p] == '*':
			p, star, resume = p+1, p+1, t
		case p < len(pattern) && !escaped && (pattern[p] == '?' || pattern[p] == text[t]):
			p, t = p+1, t+1
		case star >= 0:
			resume++
			p, t = star, resume
		default:
			return false
		}
	}
	return strings.Trim(pattern[p:], "*") == ""
}

// globExpression turns a pattern that has character classes into a regular expression.
func globExpression(pattern string) string {
	expression := "(?s)^"
	var rest strings.Builder
	for i, inClass := 0, false; i < len(pattern); i++ {
		switch c := pattern[i]; {
		case c == '\\' && i+1 < len(pattern):
			i++
			rest.WriteString(regexp.QuoteMeta(pattern[i : i+1]))
		case c == '[' && !inClass, c == ']' && inClass:
			inClass = !inClass
			rest.WriteByte(c)
		case c == '*' && !inClass:
			rest.WriteString(".*")
		case c == '?' && !inClass:
			rest.WriteByte('.')
		default:
			rest.WriteString(regexp.QuoteMeta(pattern[i : i+1]))
		}
	}
	return expression + rest.String() + "$"
}

// compile prepares a regular expression, and pays for running it over text.
func (c *Call) compile(expression, text string) (*regexp.Regexp, error) {
	cost := len(expression)
	if strings.Contains(expression, "{") {
		cost *= 100 // a counted repeat is written out
	}
	if err := c.in.spend(cost + cost*len(text)/bytesPerStep); err != nil {
		return nil, err
	}
	compiled, err := regexp.Compile(expression)
	if err != nil {
		return nil, unsupported("regexp " + expression)
	}
	return compiled, nil
}

// matcher returns the comparison that the options of `switch`, `lsearch` or `string match` ask for.
func (c *Call) matcher(flags []string, mode string) (func(pattern, text string) (bool, error), error) {
	for _, flag := range flags {
		if flag == "-exact" || flag == "-glob" || flag == "-regexp" {
			mode = flag
		} else if flag != "-nocase" {
			return nil, unsupported(c.Name + " " + flag)
		}
	}
	fold := slices.Contains(flags, "-nocase")
	return func(pattern, text string) (bool, error) {
		if fold && mode != "-regexp" {
			pattern, text = strings.ToLower(pattern), strings.ToLower(text)
		}
		switch {
		case mode == "-exact":
			return pattern == text, c.in.spend(1 + len(text)/bytesPerStep)
		case mode == "-glob" && !strings.Contains(pattern, "["):
			err := c.in.spend(1 + (len(pattern)+1)*(len(text)+1)/bytesPerStep)
			return err == nil && Match(pattern, text), err
		case mode == "-glob":
			pattern = globExpression(pattern)
		case fold:
			pattern = "(?i)" + pattern
		}
		expression, err := c.compile(pattern, text)
		return err == nil && expression.MatchString(text), err
	}, nil
}

// cmdRegexp is `regexp` and `regsub`.
func cmdRegexp(c *Call) (string, error) {
	flags, rest := options(c.Args, 2)
	pattern, text, count := rest[0], rest[1], 1
	for _, flag := range flags {
		switch {
		case flag == "-nocase":
			pattern = "(?i)" + pattern
		case flag == "-all" && c.Name == "regsub":
			count = -1
		default:
			return "", unsupported(c.Name + " " + flag)
		}
	}
	expression, err := c.compile(pattern, text)
	if err != nil {
		return "", err
	}
	if c.Name == "regexp" {
		groups := expression.FindStringSubmatch(text)
		if groups != nil {
			c.in.assign(rest[2:], groups)
		}
		return boolean(groups != nil), nil
	}
	if len(rest) < 3 {
		return "", c.Need(len(c.Args) + 1)
	}
	if err := c.in.spend(len(text) * len(rest[2]) / 8); err != nil {
		return "", err
	}
	replacements := []string{"$", "$$", `\&`, "&", `\\`, `\`, "&", "${0}"}
	for _, digit := range "0123456789" {
		replacements = append(replacements, `\`+string(digit), "${"+string(digit)+"}")
	}
	template := strings.NewReplacer(replacements...).Replace(rest[2])
	var result []byte
	matches, done := expression.FindAllStringSubmatchIndex(text, count), 0
	for _, match := range matches {
		result = expression.ExpandString(append(result, text[done:match[0]]...), template, text, match)
		done = match[1]
	}
	if text = string(result) + text[done:]; len(rest) == 3 {
		return text, nil
	}
	c.in.set(rest[3], text)
	return strconv.Itoa(len(matches)), nil
}

func cmdString(c *Call) (string, error) {
	text := c.Args[1]
	switch action := c.Args[0]; action {
	case "length":
		return strconv.Itoa(utf8.RuneCountInString(text)), nil
	case "tolower":
		return strings.ToLower(text), nil
	case "toupper":
		return strings.ToUpper(text), nil
	case "trim", "trimleft", "trimright":
		cut := whiteSpace
		if len(c.Args) > 2 {
			cut = c.Args[2]
		}
		if err := c.in.spend(len(text) * len(cut) / bytesPerStep); err != nil {
			return "", err
		}
		if action != "trimright" {
			text = strings.TrimLeft(text, cut)
		}
		if action != "trimleft" {
			text = strings.TrimRight(text, cut)
		}
		return text, nil
	case "index", "range":
		runes := []rune(text)
		from, to, err := span(c.Arg(2), c.Args[len(c.Args)-1], len(runes))
		return string(runes[from:to]), err
	case "repeat":
		count, err := integer(c.Arg(2))
		count = max(0, min(count, MaxSteps*bytesPerStep))
		if err = errors.Join(err, c.in.spend(int(count)*len(text)/bytesPerStep)); err != nil {
			return "", err
		}
		return strings.Repeat(text, int(count)), nil
	case "is":
		return isClass(text, c.Args[len(c.Args)-1], slices.Contains(c.Args[1:len(c.Args)-1], "-strict"))
	}
	if err := c.Need(3); err != nil {
		return "", err
	}
	return c.stringPair()
}

// stringPair runs the `string` commands that end in two strings.
func (c *Call) stringPair() (string, error) {
	flags, rest := options(c.Args[1:], 2)
	action, a, b := c.Args[0], rest[0], rest[1]
	if slices.Equal(flags, []string{"-nocase"}) && action != "map" {
		a, b = strings.ToLower(a), strings.ToLower(b)
	} else if len(flags) > 0 || len(rest) > 2 {
		return "", unsupported("string " + action + " with options")
	}
	switch action {
	case "equal":
		return boolean(a == b), nil
	case "compare":
		return strconv.Itoa(strings.Compare(a, b)), nil
	case "match":
		matches, _ := c.matcher(nil, "-glob")
		found, err := matches(a, b)
		return boolean(found), err
	case "first", "last":
		i := strings.Index(b, a)
		if action == "last" {
			i = strings.LastIndex(b, a)
		}
		if i < 0 || a == "" {
			return "-1", nil
		}
		return strconv.Itoa(utf8.RuneCountInString(b[:i])), nil
	case "map":
		pairs, err := SplitList(a)
		if err = errors.Join(err, c.in.spend(len(a)*(len(b)+8)/bytesPerStep)); err != nil {
			return "", err
		}
		var kept []string
		for ; len(pairs) >= 2; pairs = pairs[2:] {
			if pairs[0] != "" {
				kept = append(kept, pairs[:2]...)
			}
		}
		return strings.NewReplacer(kept...).Replace(b), nil
	}
	return "", unsupported("string " + action)
}

func isClass(class, text string, strict bool) (string, error) {
	v := parseValue(text)
	truth, err := v.truth()
	holds, known := map[string]bool{
		"integer": v.kind == whole, "double": v.kind != words, "digit": strings.Trim(text, "0123456789") == "",
		"boolean": err == nil, "true": err == nil && truth, "false": err == nil && !truth,
	}[class]
	if !known {
		return "", unsupported("string is " + class)
	}
	return boolean(holds && text != "" || text == "" && !strict), nil
}

func cmdSplit(c *Call) (string, error) {
	text, separators := c.Args[0], " \t\r\n"
	if len(c.Args) > 1 {
		separators = c.Args[1]
	}
	if err := c.in.spend(len(text) * (len(separators) + 8) / bytesPerStep); err != nil || text == "" {
		return "", err
	}
	if separators == "" {
		return JoinList(strings.Split(text, "")), nil
	}
	var items []string
	for i := strings.IndexAny(text, separators); i >= 0; i = strings.IndexAny(text, separators) {
		_, size := utf8.DecodeRuneInString(text[i:])
		items, text = append(items, text[:i]), text[i+size:]
	}
	return JoinList(append(items, text)), nil
}

func cmdSubst(c *Call) (string, error) {
	if len(c.Args) > 1 {
		return "", unsupported("subst " + c.Args[0])
	}
	w := c.literal(0)
	p := parser{text: w.text, at: w.at}
	text, parts := p.substitutions("", false)
	if p.err != nil {
		return "", p.err
	}
	return c.in.join(text, parts)
}

func cmdFormat(c *Call) (string, error) {
	const longestField = 6 // bytes of flags, width and precision
	var out strings.Builder
	for format, args := c.Args[0], c.Args[1:]; ; {
		text, rest, found := strings.Cut(format, "%")
		if out.WriteString(text); !found {
			return out.String(), nil
		}
		n := len(rest) - len(strings.TrimLeft(rest, "-+ #0123456789.l"))
		if n == len(rest) || n > longestField || rest[n] != '%' && len(args) == 0 {
			return "", errors.New("`format` has a field that it cannot fill")
		}
		field, before := "%"+strings.TrimRight(rest[:n], "l"), out.Len()
		switch verb := rest[n : n+1]; {
		case verb == "%":
			out.WriteByte('%')
		case verb == "s":
			fmt.Fprintf(&out, field+verb, args[0])
		case strings.ContainsAny(verb, "diuxXobc") && parseValue(args[0]).kind == whole:
			fmt.Fprintf(&out, field+strings.NewReplacer("i", "d", "u", "d").Replace(verb), parseValue(args[0]).i)
		case strings.ContainsAny(verb, "feEgG") && parseValue(args[0]).kind != words:
			fmt.Fprintf(&out, field+verb, parseValue(args[0]).float())
		default:
			return "", fmt.Errorf("`format` cannot write `%s` as %%%s", args[0], verb)
		}
		if rest[n] != '%' {
			args = args[1:]
		}
		if err := c.in.spend((out.Len() - before) / bytesPerStep); err != nil {
			return "", err
		}
		format = rest[n+1:]
	}
}
