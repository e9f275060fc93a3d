package gitops

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/plumbing/storer"
)

// objects gives go-git its objects from one `git cat-file --batch`. Its own storage does not
// find them after `git maintenance`, or in shared, partial and shallow clones.
type objects struct {
	storer.EncodedObjectStorer // reading history calls only EncodedObject
	repo                       *Repo

	mu    sync.Mutex
	cmd   *exec.Cmd
	in    io.WriteCloser
	out   *bufio.Reader
	trees map[string]*object.Tree
}

func (o *objects) EncodedObject(_ plumbing.ObjectType, hash plumbing.Hash) (plumbing.EncodedObject, error) {
	return o.read(hash.String())
}

// read takes any name of an object that has no newline.
func (o *objects) read(name string) (plumbing.EncodedObject, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if err := o.start(); err != nil {
		return nil, err
	}
	if _, err := fmt.Fprintln(o.in, name); err != nil {
		return nil, fmt.Errorf("git cat-file: %w", err)
	}
	header, err := o.out.ReadString('\n')
	if err != nil {
		return nil, fmt.Errorf("git cat-file: %w", err)
	}
	// The header is "ID TYPE SIZE", or "NAME missing".
	fields := strings.Fields(header)
	size, err := strconv.ParseInt(fields[len(fields)-1], 10, 64)
	if err != nil {
		return nil, plumbing.ErrObjectNotFound
	}
	kind, err := plumbing.ParseObjectType(fields[1])
	if err != nil {
		return nil, err
	}
	object := &plumbing.MemoryObject{}
	object.SetType(kind)
	if _, err := io.CopyN(object, o.out, size); err != nil {
		return nil, fmt.Errorf("git cat-file: %w", err)
	}
	_, err = o.out.Discard(1)
	return object, err
}

func (o *objects) start() error {
	if o.cmd != nil {
		return nil
	}
	cmd := o.repo.command(context.Background(), call{args: []string{"cat-file", "--batch"}})
	in, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("run git: %w", err)
	}
	o.cmd = cmd
	o.in = in
	o.out = bufio.NewReader(out)
	return nil
}

func (o *objects) close() {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.cmd != nil {
		o.in.Close()
		_ = o.cmd.Wait() // Every answer has been read, so the exit status says nothing new.
		o.cmd = nil
	}
}
