package cachefile

import "unsafe"

// Bytes returns the memory of records, whose type must hold no pointers.
func Bytes[T any](records []T) []byte {
	var one T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(records))), len(records)*int(unsafe.Sizeof(one)))
}

// Records views the start of data as count records, without copying, and
// returns the rest. It reports false if data is too short or not aligned. The
// type must hold no pointers and be valid for any bytes.
func Records[T any](data []byte, count int) (records []T, rest []byte, ok bool) {
	if count == 0 {
		return nil, data, true
	}
	var one T
	size, start := int(unsafe.Sizeof(one)), unsafe.Pointer(unsafe.SliceData(data))
	if count < 0 || count > len(data)/size || uintptr(start)%unsafe.Alignof(one) != 0 {
		return nil, nil, false
	}
	return unsafe.Slice((*T)(start), count), data[count*size:], true
}

// String views data, which must never change again, as a string.
func String(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) }

// Text views text as bytes, which must not be changed.
func Text(text string) []byte { return unsafe.Slice(unsafe.StringData(text), len(text)) }
