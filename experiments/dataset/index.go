package dataset

import (
	"hash/maphash"
	"math/bits"
	"strings"
)

// index finds nodes by id. A small whole number is its own key, and a place in an array. Any other id has a hash
// for its key. A Go map would wait for memory once for each id; a batch of keys in one tight loop lets the waits
// overlap.
//
// The nodes' keys are distinct, so a known id is always found. An unknown one passes for a node with probability
// (number of nodes)/2^63.
type index struct {
	seed     maphash.Seed
	numbered []int32 // 1 + the node, or 0
	slots    []slot
}

type slot struct {
	key  uint64
	node int32 // from 1, and 0 in a free slot
}

const hashed = 1 << 63 // marks a key that is a hash

// newIndex indexes the ids, or returns the places of the first that is repeated.
func newIndex(ids []string) (x *index, first, repeat int) {
	x = &index{seed: maphash.MakeSeed(), numbered: make([]int32, 2*len(ids)+2)}
	keys := make([]uint64, len(ids))
	var hashes uint
	for node, id := range ids {
		keys[node] = x.key(id)
		if keys[node] >= hashed {
			hashes++
		}
	}
	x.slots = make([]slot, 1<<bits.Len(hashes*3/2+1)) // a power of two, with a third or more of it free
	for node, key := range keys {
		entry := x.entry(key)
		switch {
		case *entry == 0:
			*entry = int32(node + 1)
			if key >= hashed {
				x.probe(key).key = key
			}
		case ids[*entry-1] == ids[node]:
			return nil, int(*entry - 1), node
		default: // two ids have one hash, so take another seed
			return newIndex(ids)
		}
	}
	return x, 0, 0
}

func (x *index) key(id string) uint64 {
	if number, ok := plainNumber(id); ok && number < uint64(len(x.numbered)) {
		return number
	}
	return maphash.String(x.seed, id) | hashed
}

// plainNumber reads digits that have no leading zero. Unlike strconv, it makes no error value for other text.
func plainNumber(id string) (number uint64, ok bool) {
	const mostDigits = 10 // of an int32
	if id == "" || len(id) > mostDigits || (id[0] == '0' && len(id) > 1) {
		return 0, false
	}
	for _, c := range []byte(id) {
		if c < '0' || c > '9' {
			return 0, false
		}
		number = 10*number + uint64(c-'0')
	}
	return number, true
}

// entry returns where 1 + the key's node is kept.
func (x *index) entry(key uint64) *int32 {
	if key < hashed {
		return &x.numbered[key]
	}
	return &x.probe(key).node
}

// probe returns the hash's slot, or the free one where it belongs.
func (x *index) probe(key uint64) *slot {
	mask := uint64(len(x.slots) - 1)
	for at := key; ; at++ {
		if s := &x.slots[at&mask]; s.key == key || s.key == 0 {
			return s
		}
	}
}

// findAll writes each key's node, or −1.
func (x *index) findAll(keys []uint64, nodes []int32) {
	mask := uint64(len(x.slots) - 1)
	for i, key := range keys { // this only fetches the slots, with no branch to stop the loads
		nodes[i] = x.slots[key&mask].node
	}
	for i, key := range keys {
		nodes[i] = *x.entry(key) - 1
	}
}

// find returns an id's node, or −1. It also knows an id that another program has respelled: a whole
// number as "7.0" or "7.000e+00", or text behind the apostrophe of [Data.LabelsCSV].
func (x *index) find(id string) int32 {
	if entry := *x.entry(x.key(id)); entry != 0 {
		return entry - 1
	}
	for _, spelling := range append(wholeSpellings(id), strings.TrimPrefix(id, "'")) {
		if entry := *x.entry(x.key(spelling)); entry != 0 {
			return entry - 1
		}
	}
	return -1
}
