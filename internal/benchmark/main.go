// Command benchmark times bspgen beside Verilator on bspgen's own test bench, and prints the ratios.
// Run it from the top of the repository, on Linux:
//
//	go run ./internal/benchmark -verilator /path/to/verilator
package main

import (
	_ "embed"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"
)

//go:embed driver.cpp.txt
var driver string

var (
	verilator = flag.String("verilator", "verilator", "the Verilator `program`")
	repeats   = flag.Int("repeats", 5, "runs of each measurement, of which the fastest counts")
)

// lab is a scratch folder with the program built in it.
type lab struct{ dir string }

func must[T any](value T, err error) T {
	if exit, failed := errors.AsType[*exec.ExitError](err); failed {
		log.Fatalf("%v\n%s", err, exit.Stderr)
	} else if err != nil {
		log.Fatal(err)
	}
	return value
}

func (l lab) write(name, text string) string {
	path := filepath.Join(l.dir, name)
	must(0, errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)))
	return path
}

// measurement is the fastest of some runs.
type measurement struct {
	seconds, boardSeconds, megabytes float64
}

func (m measurement) perBoardSecond() float64 { return m.seconds / m.boardSeconds }

// validate times the whole process, and checks that it gave the verdict.
func (l lab) validate(verdict string, args ...string) measurement {
	best := measurement{seconds: 1e9}
	for range *repeats {
		cmd := exec.Command(filepath.Join(l.dir, "bspgen"), append([]string{"validate", "--format", "json"}, args...)...)
		start := time.Now()
		output, _ := cmd.Output() // a failing board gives status 1, and the verdict is checked below
		seconds := time.Since(start).Seconds()
		var report struct {
			Boards []struct {
				Verdict string
				Runs    []struct {
					Seconds float64 `json:"board_time_s"`
				}
			}
		}
		must(0, json.Unmarshal(output, &report))
		if b := report.Boards[0]; b.Verdict != verdict || len(b.Runs) != 1 {
			log.Fatalf("%v: want one run with the verdict %s, got\n%s", args, verdict, output)
		} else if seconds < best.seconds {
			best = measurement{seconds, b.Runs[0].Seconds, peakMegabytes(cmd.ProcessState)}
		}
	}
	return best
}

// verilate builds a board's bench with the tuned driver, and times the simulation alone.
func (l lab) verilate(name, verdict, board string, kernelHz, farHz int64) measurement {
	file, bench := l.write(name+".yaml", board), filepath.Join(l.dir, name)
	must(exec.Command(filepath.Join(l.dir, "bspgen"), "testbench", file, "-o", bench).Output())
	must(0, os.Remove(filepath.Join(bench, "bench.v")))
	build := exec.Command(*verilator, append(must(filepath.Glob(filepath.Join(bench, "*.v"))), l.write(name+"/driver.cpp", driver),
		"--cc", "--exe", "--build", "-j", "0", "--top-module", "bench_board", "-GCHECK_DATA=0", "-O3", "--x-assign", "fast", "--x-initial", "fast",
		"--no-assert", "--no-timing", "-CFLAGS", "-O3 -march=native -flto", "-LDFLAGS", "-O3 -flto",
		"-MAKEFLAGS", "OPT_FAST=-O3 OPT_GLOBAL=-O3 CXX=g++ LINK=g++ AR=gcc-ar")...)
	build.Dir = bench
	must(build.Output())
	best := measurement{seconds: 1e9, boardSeconds: l.validate(verdict, file).boardSeconds}
	for range *repeats {
		output := must(exec.Command(filepath.Join(bench, "obj_dir", "Vbench_board"), fmt.Sprint(kernelHz), fmt.Sprint(farHz)).Output())
		best.seconds = min(best.seconds, must(strconv.ParseFloat(strings.TrimSpace(string(output)), 64)))
	}
	return best
}

func main() {
	flag.Parse()
	l := lab{must(os.MkdirTemp("", "bspgen-benchmark"))}
	defer func() { must(0, os.RemoveAll(l.dir)) }()
	build := exec.Command("go", "build", "-o", filepath.Join(l.dir, "bspgen"), "./cmd/bspgen")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	must(build.Output())
	fmt.Print(string(must(exec.Command(*verilator, "--version").Output())))

	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "work\tboard time\tbspgen\tmemory\tVerilator per board second\tratio\ttarget")
	row := func(work string, ours, theirs measurement, target string) {
		fmt.Fprintf(table, "%s\t%.4g s\t%.4g s\t%.0f MB\t%.3g s\t%.1f\t%s\n",
			work, ours.boardSeconds, ours.seconds, ours.megabytes, theirs.perBoardSecond(), theirs.perBoardSecond()/ours.perBoardSecond(), target)
	}
	related := capture(65_000_000, 100_000_000, 1, 100, "50 us")
	reference := l.verilate("related", "pass", related, 100_000_000, 65_000_000)
	row("100 launches", l.validate("pass", l.write("short.yaml", related)), reference, "50")
	row("the same from a card", l.validate("pass", l.write("short.yaml", cardBoard)), l.verilate("card", "pass", cardBoard, 100_000_000, 65_000_000), "50")
	for _, c := range []struct {
		work, verdict, gap string
		launches           int
	}{{"an hour, unrelated clocks", "pass", "50 us", 3_570_564}, {"the same with loss", "fail", "100 us", 3_444_600}} {
		theirs := l.verilate(c.verdict, c.verdict, capture(65_000_123, 131_234_567, 1, 100, c.gap), 131_234_567, 65_000_123)
		row(c.work, l.validate(c.verdict, l.write("hour.yaml", capture(65_000_123, 131_234_567, 1, c.launches, c.gap))), theirs, "10,000; 100 MB")
	}
	l.write("radio.cl", polledKernel)
	row("polled control, from source", l.validate("pass", l.write("polled.yaml", polledBoard)), reference, "1,000")
	row("--stepwise", l.validate("pass", "--stepwise", l.write("short.yaml", related)), reference, "5")
	must(0, table.Flush())
	l.scaling()
}

// scaling compares ten times the channels, and ten times the boards.
func (l lab) scaling() {
	channels := func(n int) measurement {
		return l.validate("pass", l.write("wide.yaml", capture(6_500_123, 131_234_567, n, 10_000, "50 us")))
	}
	boards := func(n int) measurement {
		for i := range n {
			l.write(fmt.Sprintf("boards%d/%d.yaml", n, i), capture(65_000_123, 131_234_567, 1, 10_000, "50 us"))
		}
		return l.validate("pass", filepath.Join(l.dir, fmt.Sprint("boards", n)))
	}
	for _, c := range []struct {
		what string
		run  func(int) measurement
	}{{"channels", channels}, {"boards", boards}} {
		few, many := c.run(10), c.run(100)
		fmt.Printf("100 %s against 10: %.1f times the time, %.1f times the memory (target: 12)\n", c.what, many.seconds/few.seconds, many.megabytes/few.megabytes)
	}
}
