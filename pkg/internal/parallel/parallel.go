// Package parallel runs independent work on all processors, and keeps the order of the results.
package parallel

import (
	"context"
	"iter"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
)

// MapItems returns the result of convert for each of items.
func MapItems[In, Out any](items []In, convert func(In) Out) []Out {
	results, _ := MapUntilCanceled(context.Background(), items, convert)
	return results
}

// MapUntilCanceled is MapItems, but it starts no further item once ctx is canceled, and then returns ctx's error.
func MapUntilCanceled[In, Out any](ctx context.Context, items []In, convert func(In) Out) ([]Out, error) {
	results := make([]Out, len(items))
	var startedCount atomic.Int64
	runWorker := func() {
		for ctx.Err() == nil {
			i := int(startedCount.Add(1)) - 1
			if i >= len(items) {
				return
			}
			results[i] = convert(items[i])
		}
	}
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(items)) - 1 {
		workers.Go(runWorker)
	}
	runWorker()
	workers.Wait()
	return results, ctx.Err()
}

// CollectBatches passes items to convert in batches of batchSize, and concatenates the results.
// It suits items that are too small to schedule one by one.
func CollectBatches[In, Out any](items []In, batchSize int, convert func([]In) []Out) []Out {
	results, _ := CollectUntilCanceled(context.Background(), items, batchSize, convert)
	return results
}

// CollectUntilCanceled is CollectBatches, with the cancellation of MapUntilCanceled.
func CollectUntilCanceled[In, Out any](
	ctx context.Context, items []In, batchSize int, convert func([]In) []Out,
) ([]Out, error) {
	if len(items) <= batchSize {
		return convert(items), ctx.Err()
	}
	results, err := MapUntilCanceled(ctx, slices.Collect(slices.Chunk(items, batchSize)), convert)
	return slices.Concat(results...), err
}

// StreamBatches yields the result of convert for each batch of batchSize, and keeps few results in memory.
func StreamBatches[In, Out any](items []In, batchSize int, convert func([]In) Out) iter.Seq[Out] {
	const maxPendingBatches = 64
	return func(yield func(Out) bool) {
		for window := range slices.Chunk(items, batchSize*maxPendingBatches) {
			for _, result := range MapItems(slices.Collect(slices.Chunk(window, batchSize)), convert) {
				if !yield(result) {
					return
				}
			}
		}
	}
}
