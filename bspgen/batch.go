package bspgen

import (
	"context"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/bspgen/bspgen/internal/source"
	"github.com/bspgen/bspgen/validate/report"
)

// Shard returns part number part, from 1, of parts. Subjects are dealt out in order of name, so
// every machine makes the same parts; each part keeps the order given, and has no repeats.
func Shard(subjects []source.Path, part, parts int) []source.Path {
	var names []string
	for _, subject := range subjects {
		names = append(names, subject.String())
	}
	slices.Sort(names)
	mine := map[string]bool{}
	for i, name := range slices.Compact(names) {
		mine[name] = i%parts == part-1
	}
	return slices.DeleteFunc(slices.Clone(subjects), func(subject source.Path) bool {
		keep := mine[subject.String()]
		mine[subject.String()] = false
		return !keep
	})
}

// ValidateAll validates the subjects on all cores, and returns the results in their order.
func ValidateAll(ctx context.Context, subjects []source.Path, options Options) ([]*report.Board, error) {
	boards := make([]*report.Board, len(subjects))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, subject := range subjects {
		group.Go(func() (err error) {
			if err = ctx.Err(); err == nil {
				boards[i], err = Validate(ctx, subject, options)
			}
			return err
		})
	}
	return boards, group.Wait()
}
