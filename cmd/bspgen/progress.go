package main

import (
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/bspgen/bspgen/internal/quote"
)

const (
	progressDelay  = time.Second // a quick command shows nothing
	progressPeriod = 200 * time.Millisecond
	eraseLine      = "\r\x1b[K"
)

// showProgress keeps one line of a terminal up to date while runs go on. The result erases it.
func (s *settings) showProgress() (erase func()) {
	if !isTerminal(os.Stderr) {
		return func() {}
	}
	var lock sync.Mutex
	next, shown := time.Now().Add(progressDelay), false
	s.Progress = func(board string, seconds float64) {
		lock.Lock()
		defer lock.Unlock()
		if now := time.Now(); now.After(next) {
			next, shown = now.Add(progressPeriod), true
			fmt.Fprintf(os.Stderr, "%s%.40s: %.3f s of board time", eraseLine, quote.Line(board), seconds)
		}
	}
	return func() {
		if shown {
			fmt.Fprint(os.Stderr, eraseLine)
		}
	}
}
