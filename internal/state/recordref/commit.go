package recordref

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"sort"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/storage/memory"

	"github.com/claimpin/claimpin/internal/tree/git"
)

const (
	fileMode      = "100644"
	commitMessage = "Add claimpin records\n"
)

// commit writes a child of the set's tip that also holds the file, and returns its ID.
func (s *Set) commit(ctx context.Context, name string, content []byte) (string, error) {
	format, err := git.Output(ctx, s.remote.dir, "rev-parse", "--show-object-format")
	if err != nil {
		return "", err
	}
	// A file of that name is either the same or damaged, so it gives way.
	kept := slices.DeleteFunc(slices.Clone(s.entries), func(e entry) bool { return e.name == name })
	if line(format) != "sha1" {
		return s.commitWithGit(ctx, kept, name, content)
	}
	commit, pack, err := encodePack(s.tip, kept, name, content, s.remote.author(ctx))
	if err != nil {
		return "", err
	}
	_, err = s.remote.feed(ctx, pack, "unpack-objects", "-q")
	return commit.String(), err
}

// encodePack returns a commit, and the pack of it, its tree and the new blob.
func encodePack(parent string, kept []entry, name string, content []byte, author object.Signature) (plumbing.Hash, []byte, error) {
	objects := memory.NewStorage()
	var failure error
	put := func(encode func(plumbing.EncodedObject) error) plumbing.Hash {
		encoded := objects.NewEncodedObject()
		failure = errors.Join(failure, encode(encoded))
		hash, err := objects.SetEncodedObject(encoded)
		failure = errors.Join(failure, err)
		return hash
	}
	blob := put(func(o plumbing.EncodedObject) error {
		o.SetType(plumbing.BlobObject)
		w, err := o.Writer()
		if err != nil {
			return err
		}
		_, err = w.Write(content)
		return errors.Join(err, w.Close())
	})
	tree := object.Tree{Entries: []object.TreeEntry{{Name: name, Mode: filemode.Regular, Hash: blob}}}
	for _, e := range kept {
		mode, err := filemode.New(e.mode)
		failure = errors.Join(failure, err)
		tree.Entries = append(tree.Entries, object.TreeEntry{Name: e.name, Mode: mode, Hash: plumbing.NewHash(e.object)})
	}
	sort.Sort(object.TreeEntrySorter(tree.Entries))
	commit := object.Commit{Author: author, Committer: author, Message: commitMessage, TreeHash: put(tree.Encode)}
	if parent != "" {
		commit.ParentHashes = []plumbing.Hash{plumbing.NewHash(parent)}
	}
	id := put(commit.Encode)
	if failure != nil {
		return id, nil, failure
	}
	var pack bytes.Buffer
	_, err := packfile.NewEncoder(&pack, objects, false).Encode([]plumbing.Hash{id, commit.TreeHash, blob}, 0)
	return id, pack.Bytes(), err
}

// commitWithGit serves SHA-256 repositories: go-git fixes its hash when it is compiled.
func (s *Set) commitWithGit(ctx context.Context, kept []entry, name string, content []byte) (string, error) {
	r := s.remote
	blob, err := r.feed(ctx, content, "hash-object", "-w", "--stdin")
	if err != nil {
		return "", err
	}
	var listing, commit bytes.Buffer
	for _, e := range append(kept, entry{fileMode, "blob", blob, name}) {
		fmt.Fprintf(&listing, "%s %s %s\t%s\x00", e.mode, e.kind, e.object, e.name)
	}
	tree, err := r.feed(ctx, listing.Bytes(), "mktree", "-z")
	if err != nil {
		return "", err
	}
	fmt.Fprintf(&commit, "tree %s\n", tree)
	if s.tip != "" {
		fmt.Fprintf(&commit, "parent %s\n", s.tip)
	}
	var ident bytes.Buffer
	author := r.author(ctx)
	if err := author.Encode(&ident); err != nil {
		return "", err
	}
	fmt.Fprintf(&commit, "author %s\ncommitter %[1]s\n\n%s", ident.Bytes(), commitMessage)
	return r.feed(ctx, commit.Bytes(), "hash-object", "-w", "--stdin", "-t", "commit")
}

// author is the user where git knows one, since hosts may check the address.
func (r *Remote) author(ctx context.Context) object.Signature {
	author := object.Signature{Name: "claimpin", Email: "claimpin@localhost", When: time.Now()}
	if ident, err := git.Output(ctx, r.dir, "var", "GIT_COMMITTER_IDENT"); err == nil {
		author.Decode(bytes.TrimSpace(ident))
	}
	return author
}

// feed runs git with input and returns the line that it prints.
func (r *Remote) feed(ctx context.Context, input []byte, args ...string) (string, error) {
	cmd := git.Command(ctx, r.dir, args...)
	cmd.Stdin = bytes.NewReader(input)
	out, err := git.Run(cmd)
	return line(out), err
}
