package tcl

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
)

type valueKind int

const (
	words valueKind = iota
	whole
	fraction
)

// value is an operand. A number keeps the text that it was read from, if any.
type value struct {
	kind valueKind
	text string
	i    int64
	f    float64
}

func parseValue(text string) value {
	number := strings.Trim(text, whiteSpace)
	if number == "" || strings.IndexByte("+-.0123456789", number[0]) < 0 || strings.Contains(number, "_") {
		return value{text: text}
	}
	if i, err := strconv.ParseInt(number, 0, 64); err == nil {
		return value{kind: whole, text: text, i: i}
	}
	if f, err := strconv.ParseFloat(number, 64); err == nil {
		return value{kind: fraction, text: text, f: f}
	}
	return value{text: text}
}

func integer(text string) (int64, error) {
	if v := parseValue(text); v.kind == whole {
		return v.i, nil
	}
	return 0, fmt.Errorf("`%s` is not an integer", text)
}

// ParseBool reads a truth value in any of Tcl's spellings.
func ParseBool(text string) (truth, ok bool) {
	truth, err := parseValue(text).truth()
	return truth, err == nil
}

func flag(b bool) value {
	if b {
		return value{kind: whole, i: 1}
	}
	return value{kind: whole}
}

func (v value) String() string {
	switch v.kind {
	case whole:
		return strconv.FormatInt(v.i, 10)
	case fraction:
		if size := math.Abs(v.f); size >= 1e17 || size != 0 && size < 1e-4 {
			return strconv.FormatFloat(v.f, 'e', -1, 64)
		}
		if v.f == math.Trunc(v.f) {
			return strconv.FormatFloat(v.f, 'f', 1, 64)
		}
		return strconv.FormatFloat(v.f, 'f', -1, 64)
	default:
		return v.text
	}
}

func (v value) spelling() string {
	if v.text != "" {
		return v.text
	}
	return v.String()
}

func (v value) float() float64 {
	if v.kind == whole {
		return float64(v.i)
	}
	return v.f
}

func (v value) truth() (bool, error) {
	if v.kind != words {
		return v.float() != 0, nil
	}
	switch strings.ToLower(v.text) {
	case "true", "yes", "on":
		return true, nil
	case "false", "no", "off":
		return false, nil
	}
	return false, fmt.Errorf("`%s` is neither true nor false", v.text)
}

func compare(a, b value) int {
	switch {
	case a.kind == words || b.kind == words:
		return strings.Compare(a.spelling(), b.spelling())
	case a.kind == whole && b.kind == whole:
		return cmp.Compare(a.i, b.i)
	}
	return cmp.Compare(a.float(), b.float())
}

func operate(op string, a, b value) (value, error) {
	switch op {
	case "eq", "ne":
		return flag((a.spelling() == b.spelling()) == (op == "eq")), nil
	case "in", "ni":
		items, err := SplitList(b.spelling())
		return flag(slices.Contains(items, a.spelling()) == (op == "in")), err
	case "==", "!=":
		return flag((compare(a, b) == 0) == (op == "==")), nil
	case "<", ">=":
		return flag((compare(a, b) < 0) == (op == "<")), nil
	case ">", "<=":
		return flag((compare(a, b) > 0) == (op == ">")), nil
	}
	if a.kind == whole && b.kind == whole {
		return operateWhole(op, a.i, b.i)
	}
	if x, y := a.float(), b.float(); a.kind != words && b.kind != words {
		switch op {
		case "+":
			return finite(x + y)
		case "-":
			return finite(x - y)
		case "*":
			return finite(x * y)
		case "/":
			return finite(x / y)
		case "**":
			return finite(math.Pow(x, y))
		}
	}
	return value{}, fmt.Errorf("`%s %s %s` cannot be worked out", a, op, b)
}

var errRange = errors.New("a number is out of range")

func finite(f float64) (value, error) {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return value{}, errRange
	}
	return value{kind: fraction, f: f}, nil
}

// operateWhole is exact. A result that needs more than 64 bits becomes a fraction.
func operateWhole(op string, a, b int64) (value, error) {
	const largestPower = 256
	x, y := big.NewInt(a), big.NewInt(b)
	switch op {
	case "+":
		x.Add(x, y)
	case "-":
		x.Sub(x, y)
	case "*":
		x.Mul(x, y)
	case "&":
		x.And(x, y)
	case "|":
		x.Or(x, y)
	case "^":
		x.Xor(x, y)
	case "/", "%":
		if b == 0 {
			return value{}, errors.New("it divides by zero")
		}
		// Tcl rounds down, and gives the remainder the divisor's sign.
		quotient, remainder := a/b, a%b
		if remainder != 0 && (remainder < 0) != (b < 0) {
			quotient, remainder = quotient-1, remainder+b
		}
		if x.SetInt64(quotient); op == "%" {
			x.SetInt64(remainder)
		}
	default:
		switch {
		case b < 0 || b > largestPower:
			return value{}, errRange
		case op == "**":
			x.Exp(x, y, nil)
		case op == "<<":
			x.Lsh(x, uint(b))
		default:
			x.Rsh(x, uint(b))
		}
	}
	if !x.IsInt64() {
		f, _ := x.Float64()
		return finite(f)
	}
	return value{kind: whole, i: x.Int64()}, nil
}

func function(name string, args []value) (value, error) {
	if slices.ContainsFunc(args, func(v value) bool { return v.kind == words }) {
		return value{}, fmt.Errorf("`%s` needs numbers", name)
	}
	first, x, y := args[0], args[0].float(), args[len(args)-1].float()
	switch name {
	case "min":
		return slices.MinFunc(args, compare), nil
	case "max":
		return slices.MaxFunc(args, compare), nil
	case "abs":
		if x < 0 {
			return operate("-", flag(false), first)
		}
		return first, nil
	case "int", "wide", "entier", "round":
		if name == "round" {
			x = math.Round(x)
		}
		switch {
		case first.kind == whole:
			return first, nil
		case math.Abs(x) >= math.MaxInt64:
			return value{}, errRange
		}
		return value{kind: whole, i: int64(x)}, nil
	case "double":
		return finite(x)
	case "ceil":
		return finite(math.Ceil(x))
	case "floor":
		return finite(math.Floor(x))
	case "log":
		return finite(math.Log(x))
	case "log10":
		return finite(math.Log10(x))
	case "exp":
		return finite(math.Exp(x))
	case "sqrt":
		return finite(math.Sqrt(x))
	case "pow":
		return finite(math.Pow(x, y))
	case "fmod":
		return finite(math.Mod(x, y))
	}
	return value{}, unsupported(name + "()")
}
