package testresult

import (
	"bytes"
	"sync"

	"github.com/klauspost/compress/zstd"
)

// chunkSize is how much text a list gathers before it compresses that.
const chunkSize = 64 << 10

// chunk is compressed text. It is never changed, so lists can share it.
type chunk []byte

// With these fixed options neither constructor can fail.
var (
	encoder = sync.OnceValue(func() *zstd.Encoder {
		e, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithEncoderLevel(zstd.SpeedFastest),
			zstd.WithWindowSize(2*chunkSize), zstd.WithEncoderCRC(false))
		return e
	})
	decoder = sync.OnceValue(func() *zstd.Decoder {
		d, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1))
		return d
	})
)

func pack(text []byte) chunk {
	return bytes.Clone(encoder().EncodeAll(text, nil)) // without the spare capacity
}

func (c chunk) unpack() []byte {
	text, err := decoder().DecodeAll(c, nil)
	if err != nil {
		panic("testresult: a chunk that this process packed is damaged: " + err.Error())
	}
	return text
}
