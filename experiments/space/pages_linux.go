package space

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// hugePage is the size of Linux's large pages on amd64, and on arm64 as it is usually set up.
const hugePage = 2 << 20

// preferHugePages asks for large pages under a buffer that has not been touched yet, as NumPy does for its arrays.
// They spare a large sample most of its page faults and address translations.
func preferHugePages[T any](buffer []T) {
	var element T
	size := uintptr(cap(buffer)) * unsafe.Sizeof(element)
	if size < 2*hugePage {
		return
	}
	first := unsafe.Pointer(unsafe.SliceData(buffer))
	toBorder := -uintptr(first) % hugePage
	whole := (size - toBorder) / hugePage * hugePage
	bytes := unsafe.Slice((*byte)(first), size)
	_ = unix.Madvise(bytes[toBorder:][:whole], unix.MADV_HUGEPAGE) // a kernel without them is only slower
}
