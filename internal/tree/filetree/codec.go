package filetree

import (
	"github.com/claimpin/claimpin/internal/base/cachefile"
	"github.com/claimpin/claimpin/internal/base/fsdir"
	"github.com/claimpin/claimpin/internal/tree/ignore"
)

// An encoded tree is a header, the directories breadth first, their entries,
// and their text. The records are the machine's own memory layout, so loading
// a tree is one read and a few allocations, whatever its size.

// layout must change with any record, flag or rule that an encoded tree reflects.
const layout = 0x636c7001

type header struct{ layout, dirs, entries, noteLen uint32 }

type dirRecord struct {
	key, ruleKey                               fsdir.Key
	summary                                    Summary
	flags                                      dirFlags
	entries, subs, nameLen, namesLen, stampLen uint32
}

// Encode returns the tree, with a note of the caller's, as pieces to be joined.
// Most are the tree's own memory, and must not be changed.
func (d *Dir) Encode(note string) [][]byte {
	dirs, entries := []*Dir{d}, 0
	var records []dirRecord
	for i := 0; i < len(dirs); i++ {
		d := dirs[i]
		dirs = append(dirs, d.subs...)
		entries += len(d.entries)
		records = append(records, dirRecord{
			key: d.key, ruleKey: d.ruleKey, summary: d.Summary, flags: d.flags,
			entries: uint32(len(d.entries)), subs: uint32(len(d.subs)),
			nameLen: uint32(len(d.name)), namesLen: uint32(len(d.names)), stampLen: uint32(len(d.stamp)),
		})
	}
	head := cachefile.Bytes([]header{{layout, uint32(len(dirs)), uint32(entries), uint32(len(note))}})
	pieces := append(make([][]byte, 0, 4*len(dirs)+4), head, cachefile.Bytes(records))
	for _, d := range dirs {
		pieces = append(pieces, cachefile.Bytes(d.entries))
	}
	pieces = append(pieces, cachefile.Text(note))
	for _, d := range dirs {
		pieces = append(pieces, cachefile.Text(d.name), cachefile.Text(d.names), cachefile.Text(string(d.stamp)))
	}
	return pieces
}

// Decode returns the tree and note that Encode was given, less the causes of
// unreadable items, or nil. It keeps data, which must not change afterwards.
func Decode(data []byte) (tree *Dir, note string) {
	heads, data, ok := cachefile.Records[header](data, 1)
	if !ok || heads[0].layout != layout || heads[0].dirs == 0 {
		return nil, ""
	}
	records, data, haveDirs := cachefile.Records[dirRecord](data, int(heads[0].dirs))
	entries, data, haveEntries := cachefile.Records[entry](data, int(heads[0].entries))
	if !haveDirs || !haveEntries {
		return nil, ""
	}
	text := cachefile.String(data)
	take := func(n uint32) (part string) {
		ok = ok && uint64(n) <= uint64(len(text))
		if ok {
			part, text = text[:n], text[n:]
		}
		return part
	}
	note = take(heads[0].noteLen)
	dirs, pointers := make([]Dir, len(records)), make([]*Dir, len(records))
	placed := 1 // directories that have a parent, or are the root
	for i := range records {
		r, d := &records[i], &dirs[i]
		if i >= placed || uint64(r.subs) > uint64(len(dirs)-placed) || uint64(r.entries) > uint64(len(entries)) {
			return nil, ""
		}
		d.Summary, d.key, d.ruleKey, d.flags = r.summary, r.key, r.ruleKey, r.flags
		d.name, d.names, d.stamp = take(r.nameLen), take(r.namesLen), ignore.Stamp(take(r.stampLen))
		d.entries, entries = entries[:r.entries:r.entries], entries[r.entries:]
		d.subs, pointers[i] = pointers[placed:][:r.subs:r.subs], d
		placed += int(r.subs)
		if !ok || !d.namesFit() {
			return nil, ""
		}
	}
	return &dirs[0], note
}

func (d *Dir) namesFit() bool {
	for i := range d.entries {
		end := uint64(d.entries[i].nameAt) + uint64(d.entries[i].nameLen)
		if end >= uint64(len(d.names)) || d.names[end] != 0 {
			return false
		}
	}
	return true
}
