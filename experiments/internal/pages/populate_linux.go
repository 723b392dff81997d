package pages

import "golang.org/x/sys/unix"

// populate is only advice: where it fails, as before Linux 5.14, the pages come when they are touched.
func populate(memory []byte) { _ = unix.Madvise(memory, unix.MADV_POPULATE_WRITE) }
