package ising

// Forest is a union–find structure over spins that are tied to be equal or opposite.
// An entry is twice the parent, plus 1 if the node is opposite to it.
type Forest []int32

// NewForest returns untied nodes.
func NewForest(nodes int) Forest {
	f := make(Forest, nodes)
	for i := range f {
		f[i] = int32(i) << 1
	}
	return f
}

// Find returns the lowest node of i's cluster, and 1 if i is opposite to it.
func (f Forest) Find(i int32) (root, opposite int32) {
	for {
		up := f[i]
		above := f[up>>1]
		if above>>1 == up>>1 {
			return up >> 1, opposite ^ up&1
		}
		f[i] = above ^ up&1
		i, opposite = above>>1, opposite^f[i]&1
	}
}

// Tie makes i and k equal, or opposite. If earlier ties say otherwise it keeps those and returns false.
func (f Forest) Tie(i, k int32, opposite bool) bool {
	a, flipA := f.Find(i)
	b, flipB := f.Find(k)
	flip := flipA ^ flipB
	if opposite {
		flip ^= 1
	}
	if a == b {
		return flip == 0
	}
	f[max(a, b)] = min(a, b)<<1 | flip
	return true
}

// Number returns for each node twice its cluster's number, plus 1 if it is opposite to the cluster. Clusters
// are numbered in the order of their lowest nodes, which keeps neighbours close. It uses up the forest.
func (f Forest) Number() (place []int32, clusters int) {
	for i, up := range f {
		if int(up>>1) == i {
			f[i] = int32(clusters) << 1
			clusters++
		} else {
			f[i] = f[up>>1] ^ up&1 // the parent is lower, so it already has its place
		}
	}
	return f, clusters
}
