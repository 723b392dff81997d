// Package parallel shares independent tasks among some cores.
package parallel

import "golang.org/x/sync/errgroup"

// Each calls do for 0 to count − 1, and returns the first error. With under two workers it does so in order.
func Each(workers, count int, do func(k int) error) error {
	var group errgroup.Group
	group.SetLimit(max(workers, 1))
	for k := range count {
		group.Go(func() error { return do(k) })
	}
	return group.Wait()
}
