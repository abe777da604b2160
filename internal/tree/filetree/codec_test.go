package filetree

import (
	"slices"
	"testing"

	"github.com/claimpin/claimpin/internal/tree/git"
)

// The checksum keeps damage from Decode, but a made-up cache must not crash it either.
func FuzzDecode(f *testing.F) {
	tree, err := Scan(f.Context(), Options{Location: git.Location{Root: "."}}, nil)
	if err != nil {
		f.Fatal(err)
	}
	file, _ := tree.Lookup("codec.go")
	f.Add(slices.Concat(tree.Encode("note")...))
	f.Add(slices.Concat((&Dir{}).Graft("a/b/c", file).Graft("d", file).Encode("")...))
	f.Fuzz(func(t *testing.T, data []byte) {
		tree, note := Decode(slices.Clone(data))
		if tree == nil {
			return
		}
		again, noteAgain := Decode(slices.Concat(tree.Encode(note)...))
		if again == nil || noteAgain != note || !slices.Equal(items(again), items(tree)) {
			t.Error("the tree changed on its way through Encode")
		}
	})
}

func items(d *Dir) (all []string) {
	for child := range d.Children() {
		all = append(all, child.Name+child.Sum.String())
	}
	for _, sub := range d.Subs() {
		all = append(all, items(sub)...)
	}
	return all
}
