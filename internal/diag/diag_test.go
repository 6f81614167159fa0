package diag

import "testing"

func TestSuggest(t *testing.T) {
	keys := []string{"width", "clock", "fifo", "id"}
	for name, want := range map[string]string{
		"widht":      "did you mean `width`?",
		"CLOCK":      "did you mean `clock`?",
		"throughput": "use one of clock, fifo, id, width",
		"x":          "use one of clock, fifo, id, width",
	} {
		if got := Suggest(name, keys); got != want {
			t.Errorf("Suggest(%q) = %q, want %q", name, got, want)
		}
	}
}

func TestSortedOrdersByPlaceAndDropsRepeats(t *testing.T) {
	var l List
	l.Errorf(Schema, Pos{"a", 10, 1}, "late")
	l.Errorf(Schema, Pos{"a", 9, 1}, "early")
	l.Errorf(Schema, Pos{"a", 10, 1}, "late")
	if got := l.Sorted(); len(got) != 2 || got[0].Message != "early" {
		t.Errorf("got %v", got)
	}
}
