package tcl

import (
	"fmt"
	"strings"
)

func cmdUplevel(c *Call) (string, error) {
	target, used, err := c.level()
	if err != nil {
		return "", err
	}
	defer c.in.enter(target)()
	return c.evalFrom(used)
}

// enter switches to a frame, and returns the function that switches back.
func (in *Interp) enter(f *frame) func() {
	outer := in.frame
	in.frame = f
	return func() { in.frame = outer }
}

func cmdNamespace(c *Call) (string, error) {
	switch c.Args[0] {
	case "eval":
		if err := c.Need(3); err != nil {
			return "", err
		}
		defer c.in.enter(&frame{namespace: strings.TrimPrefix(c.in.qualify(c.Args[1])+"::", "::"), caller: c.in.frame})()
		return c.evalFrom(2)
	case "current":
		return "::" + strings.TrimSuffix(c.in.frame.namespace, "::"), nil
	case "export":
		return "", nil
	}
	return "", unsupported("namespace " + c.Args[0])
}

type procedure struct {
	parameters [][]string // each a name and perhaps a default
	body       *word
	namespace  string
}

func (in *Interp) procedure(name string) *procedure {
	if proc := in.procs[in.qualify(name)]; proc != nil {
		return proc
	}
	return in.procs[name]
}

func cmdProc(c *Call) (string, error) {
	name := c.in.qualify(c.Args[0])
	proc := &procedure{body: c.literal(2), namespace: name[:strings.LastIndex(name, ":")+1]}
	parameters, err := SplitList(c.Args[1])
	if err != nil {
		return "", err
	}
	for _, text := range parameters {
		parameter, err := SplitList(text)
		if err != nil || len(parameter) == 0 {
			return "", fmt.Errorf("`%s` has a parameter with no name", name)
		}
		proc.parameters = append(proc.parameters, parameter)
	}
	c.in.procs[name] = proc
	return "", nil
}

func (p *procedure) call(c *Call) (string, error) {
	if err := c.in.spend(len(p.parameters)); err != nil {
		return "", err
	}
	locals, most := make(map[string]*variable, len(p.parameters)), len(p.parameters)
	for i, parameter := range p.parameters {
		v := &variable{value: c.Arg(i), origins: c.Origins(i), defined: true}
		switch {
		case parameter[0] == "args" && i+1 == len(p.parameters):
			v.value, v.origins, most = JoinList(c.Args[min(i, len(c.Args)):]), c.in.origins, len(c.Args)
		case i >= len(c.Args) && len(parameter) > 1:
			v.value = parameter[1]
		case i >= len(c.Args):
			return "", c.Need(i + 1)
		}
		locals[parameter[0]] = v
	}
	if len(c.Args) > most {
		return "", fmt.Errorf("`%s` has too many arguments", c.Name)
	}
	// The arguments may steer the result through branches, so they count among its origins.
	defer c.Mark(c.in.origins &^ Unknown)
	defer c.in.enter(&frame{locals: locals, namespace: p.namespace, caller: c.in.frame})()
	return returned(c.in.evalWord(p.body))
}
