package bspgen

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bspgen/bspgen/internal/diag"
	"github.com/bspgen/bspgen/internal/source"
	"github.com/bspgen/bspgen/internal/units"
	"github.com/bspgen/bspgen/schema"
	"github.com/bspgen/bspgen/templates"
)

const (
	// StarterBoard is the name of the board file that Starter makes.
	StarterBoard = "board.yaml"
	// NoCard asks Starter for a channel with an external end.
	NoCard = "none"

	starterRate = 50 * units.MHz
)

// starter is what the templates of a first board need.
type starter struct {
	Name, Carrier, Card, Connectors string
	Voltages                        []string
	Lanes                           string
	KernelReads                     bool
	Clock                           units.Frequency
	Width                           int64
}

func (c *Catalogue) resolveArgument(kind schema.Kind, name, dir string) (file source.Path, written string, err error) {
	file, failure := c.Resolve(kind, name, source.Disk("."), diag.Pos{})
	if failure != nil {
		return file, "", fmt.Errorf("%s; %s", failure.Message, failure.Fix)
	}
	if _, inCatalogue := c.Find(kind, name); inCatalogue {
		return file, strings.ToLower(name), nil
	}
	from, _ := filepath.Abs(dir)
	to, _ := filepath.Abs(file.String())
	written, err = filepath.Rel(from, to)
	return file, strconv.Quote(filepath.ToSlash(written)), err
}

// Starter returns the files of a first board for the folder dir. The carrier and the card are
// catalogue names or paths; with no card named, one that fits is chosen.
func (c *Catalogue) Starter(dir, carrierName, cardName string) (Files, error) {
	s := starter{Name: "my_board", KernelReads: true, Clock: starterRate, Width: 32}
	if name := source.Disk(dir).Base(); regexp.MustCompile(`^[A-Za-z][\w.-]{0,100}$`).MatchString(name) && !strings.Contains(name, "error") && !strings.EqualFold(name, "null") {
		s.Name = name
	}
	file, written, err := c.resolveArgument(schema.Carrier, carrierName, dir)
	if err != nil {
		return nil, err
	}
	carrier, findings := c.LoadCarrier(file)
	if s.Carrier = written; carrier == nil {
		return nil, findings[0]
	}
	if cardName == "" {
		cardName = c.cardFor(carrier)
	}
	if !strings.EqualFold(cardName, NoCard) {
		if file, s.Card, err = c.resolveArgument(schema.Card, cardName, dir); err != nil {
			return nil, err
		}
		card, findings := c.LoadCard(file)
		if card == nil {
			return nil, findings[0]
		}
		if err := s.fit(carrier, card); err != nil {
			return nil, err
		}
	}
	return Files{
		StarterBoard: newFile(templates.Render("starter.yaml", s)), "kernel.cl": newFile(templates.Render("starter.cl", s)),
		"board.schema.json": newFile(schema.Board.JSON()),
	}, nil
}

// cardFor names the last card, in order of name, that fits the carrier. That prefers a THDB-ADA.
func (c *Catalogue) cardFor(carrier *Carrier) string {
	for _, e := range slices.Backward(c.Entries(schema.Card)) {
		if card, _ := c.LoadCard(e.File); card != nil && carrier.PlaceFor(card) != nil {
			return e.Name
		}
	}
	return NoCard
}

// fit places the card, and takes its first two lanes of one kind at a rate that any kernel keeps up with.
func (s *starter) fit(carrier *Carrier, card *Card) error {
	place := carrier.PlaceFor(card)
	if place == nil {
		return fmt.Errorf("the %s does not fit on the %s: it takes %s", card.Name, carrier.Name, strings.Join(card.Plugs, " beside "))
	}
	s.Connectors = strings.Join(place, ", ")
	for _, name := range place {
		voltages := carrier.Connectors[name].Voltages()
		switch i := slices.IndexFunc(voltages, func(v units.Voltage) bool { return slices.Contains(card.Voltages, v) }); {
		case i < 0:
			return fmt.Errorf("the %s is safe only at %s, which %s of the %s cannot be set to", card.Name, oneOf(card.Voltages), name, carrier.Name)
		case i > 0:
			s.Voltages = append(s.Voltages, fmt.Sprintf("%s: %s", name, voltages[i]))
		}
	}
	first := card.Lanes[max(0, slices.IndexFunc(card.Lanes, func(l *Lane) bool { return l.Kind != DAC }))]
	var names []string
	for _, lane := range card.Lanes {
		if len(names) < 2 && lane.Rate == first.Rate && (SlotLane{Lane: lane}).matches(SlotLane{Lane: first}) {
			names = append(names, "card."+lane.Name)
		}
	}
	s.Lanes, s.KernelReads, s.Clock = strings.Join(names, ", "), first.Kind != DAC, min(max(starterRate, first.Rate.Min), first.Rate.Max)
	for first.Kind == ADC && first.DataClock == nil && s.Clock > first.Rate.Min && first.ValidMax+defaultRoundTripMax > first.captureTime(s.Clock) {
		s.Clock = max(s.Clock/2, first.Rate.Min)
	}
	s.Width = int64(len(names)) * 8 * ((first.Bits() + 7) / 8) * units.MulDivUp(int64(s.Clock), 1, int64(starterRate))
	return nil
}

// WriteNew writes files into a folder, all or none, and replaces nothing.
func WriteNew(dir string, files Files) error {
	u := &Update{dir: source.Disk(dir), files: files}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		u.compare(name, "")
	}
	if refusals := slices.Concat(u.Blocked, u.Conflicts); len(refusals) > 0 {
		return errors.New(refusals[0].File + " is there already, so nothing was written")
	}
	return u.Apply()
}
