package journal

import (
	"bytes"
	"encoding/hex"
	"hash/crc32"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

var (
	success = Record{ID: ID{1, 2}, Trial: 7, Seconds: 0.5, Lambdas: []float64{1, 2}, Values: []float64{0.25, -1}}
	failure = Record{ID: ID{3}, Trial: 8, Lambdas: []float64{1}, Failure: "no"}
)

func readAll(t *testing.T, reader *Reader, path string, data []byte) ([]Record, error) {
	t.Helper()
	if err := os.WriteFile(path, data, 0o666); err != nil {
		t.Fatal(err)
	}
	var records []Record
	err := reader.Read([]string{path}, func(r *Record) error {
		own := *r
		own.File, own.place = "", span{}
		own.Lambdas, own.Values = slices.Clone(r.Lambdas), append([]float64(nil), r.Values...)
		records = append(records, own)
		return nil
	})
	return records, err
}

func TestTheLayoutIsAsDocumented(t *testing.T) {
	body := "01" + "00" + "01020000000000000000000000000000" + "07000000" + "0000003f" + "02000000" +
		"000000000000f03f" + "0000000000000040" + "000000000000d03f" + "000000000000f0bf"
	got := success.appendTo(nil)
	crc := crc32.Checksum(got[frameSize:], crc32.MakeTable(crc32.Castagnoli))
	checksum := hex.EncodeToString(le.AppendUint32(nil, crc))
	if want := "f547534a" + "3e000000" + checksum + body; hex.EncodeToString(got) != want {
		t.Errorf("got  %x\nwant %s", got, want)
	}
}

func TestAReaderFollowsAGrowingFile(t *testing.T) {
	large := Record{Lambdas: []float64{1}, Values: make([]float64, bufferCap/4)}
	want := []Record{success, large, failure, success}
	var data []byte
	for _, r := range want {
		data = r.appendTo(data)
	}
	var reader Reader
	var got []Record
	path := filepath.Join(t.TempDir(), "a.journal")
	for _, size := range []int{0, 3, 80, 90, bufferCap, len(data) - 100, len(data) - 1, len(data), len(data)} {
		records, err := readAll(t, &reader, path, data[:size])
		if got = append(got, records...); err != nil {
			t.Fatal(err)
		}
	}
	if !reflect.DeepEqual(got, want) || reader.Damage != nil {
		t.Errorf("read %d records, with the damage %v", len(got), reader.Damage)
	}
}

func TestDamageIsLocated(t *testing.T) {
	one := success.appendTo(nil)
	size, path := int64(len(one)), filepath.Join(t.TempDir(), "a.journal")
	var reader Reader
	records, err := readAll(t, &reader, path, slices.Concat(one, one[:20], one, make([]byte, 4096)))
	want := []Damage{{path, size, 20}, {path, 2*size + 20, 4096}}
	if err != nil || len(records) != 2 || !slices.Equal(reader.Damage, want) {
		t.Errorf("%d records, damage %v, %v", len(records), reader.Damage, err)
	}
}

func TestANewerFormatIsRefused(t *testing.T) {
	data := success.appendTo(nil)
	data[frameSize]++
	le.PutUint32(data[8:], crc32.Checksum(data[frameSize:], castagnoli))
	_, err := readAll(t, &Reader{}, filepath.Join(t.TempDir(), "a.journal"), data)
	if err == nil || !strings.Contains(err.Error(), "newer") {
		t.Errorf("got %v", err)
	}
}

// Whatever lies around a sound record, it is found; and whatever a checksum covers, decoding does not crash.
func FuzzRead(f *testing.F) {
	f.Add([]byte(marker+"\xff\xff\xff\x7f"), failure.appendTo(nil))
	f.Add(success.appendTo(nil)[:40], success.appendTo(nil)[frameSize:])
	path := filepath.Join(f.TempDir(), "a.journal")
	f.Fuzz(func(t *testing.T, before, after []byte) {
		var decoded Record
		if decoded.decode(after) == nil && decoded.Seconds >= 0 &&
			!bytes.Equal(decoded.appendTo(nil)[frameSize:], after) {
			t.Errorf("%x does not encode back to itself", after)
		}
		records, err := readAll(t, &Reader{}, path, slices.Concat(before, success.appendTo(nil), after))
		if err == nil && !slices.ContainsFunc(records, func(r Record) bool { return reflect.DeepEqual(r, success) }) {
			t.Error("the sound record was lost")
		}
	})
}
