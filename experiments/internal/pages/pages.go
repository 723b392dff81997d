// Package pages allocates large buffers that are about to be filled. Asking the system for all their pages at once
// costs about half as much as a fault for each.
package pages

import "unsafe"

// leastBytes is a buffer that is worth a system call.
const leastBytes = 1 << 18

// Make is make([]T, length).
func Make[T any](length int) []T {
	buffer := make([]T, length)
	var element T
	if bytes := length * int(unsafe.Sizeof(element)); bytes >= leastBytes {
		populate(unsafe.Slice((*byte)(unsafe.Pointer(&buffer[0])), bytes))
	}
	return buffer
}
