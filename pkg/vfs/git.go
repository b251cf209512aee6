package vfs

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
)

// Revision is the files of one commit of a local repository. It must be closed.
type Revision struct {
	*Snapshot
	store revisionStore
}

func (d Disk) newGitCommand(ctx context.Context, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, "git", args...)
	command.Dir = d.WorkingDirectory
	return command
}

func (d Disk) runGit(ctx context.Context, args ...string) (string, error) {
	output, err := d.newGitCommand(ctx, args...).Output()
	if exitErr, ok := errors.AsType[*exec.ExitError](err); ok {
		reason := cmp.Or(string(bytes.TrimSpace(exitErr.Stderr)), "no result; in a shallow clone, fetch more history")
		return "", fmt.Errorf("git %s: %s", args[0], reason)
	}
	return strings.TrimSuffix(string(output), "\n"), err
}

// OpenMergeBase opens the merge base of revision and HEAD. A comparison with revision itself would show the commits
// that were merged into it since as reverted.
func (d Disk) OpenMergeBase(ctx context.Context, revision string) (*Revision, error) {
	commit, err := d.runGit(ctx, "merge-base", "--end-of-options", revision, "HEAD")
	if err != nil {
		return nil, err
	}
	return d.OpenRevision(ctx, commit)
}

// OpenRevision opens a revision of the repository that contains the working directory.
func (d Disk) OpenRevision(ctx context.Context, revision string) (*Revision, error) {
	workingDirectory, err := d.runGit(ctx, "rev-parse", "--show-prefix")
	if err != nil {
		return nil, err
	}
	directories, err := d.runGit(ctx, "rev-parse", "--show-toplevel", "--absolute-git-dir")
	if err != nil {
		return nil, err
	}
	topDirectory, gitDirectory, _ := strings.Cut(directories, "\n")
	r := &Revision{store: revisionStore{Disk{topDirectory}, map[string]*gitBlobStore{}}}
	blobs, err := r.listTree(ctx, Disk{topDirectory}, gitDirectory, revision, ".")
	if err != nil {
		return nil, errors.Join(err, r.Close())
	}
	ignoredBlobs, err := r.listIgnoredFiles(ctx, blobs)
	if err != nil {
		return nil, errors.Join(err, r.Close())
	}
	r.Snapshot = NewSnapshot(append(blobs, ignoredBlobs...), r.store, workingDirectory)
	return r, nil
}

// listIgnoredFiles returns the files of the work tree that git ignores, except those of committedBlobs and of ignored
// directories. Such a file, like a generator's secrets, belongs to every revision.
func (r *Revision) listIgnoredFiles(ctx context.Context, committedBlobs []Blob) (blobs []Blob, err error) {
	listing, err := r.store.workTree.runGit(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	isCommitted := map[string]bool{".": true}
	for _, blob := range committedBlobs {
		for name := blob.Path; !isCommitted[name]; name = GetParent(name) {
			isCommitted[name] = true
		}
	}
	for name := range strings.SplitSeq(listing, "\x00") {
		info, statErr := r.store.workTree.Stat(name)
		if statErr == nil && info.Mode().IsRegular() && !isCommitted[name] && isCommitted[GetParent(name)] {
			blobs = append(blobs, Blob{Path: name, ID: "ignored " + name, Size: info.Size(), IsHidden: true})
		}
	}
	return blobs, err
}

// listTree returns the files of revision in the repository with the work tree disk, below prefix. It includes the
// files of each submodule whose commit is available locally.
func (r *Revision) listTree(
	ctx context.Context, disk Disk, gitDirectory, revision, prefix string,
) (blobs []Blob, err error) {
	// A removed submodule has no work tree, which git would otherwise enter.
	gitOptions := []string{"--git-dir=" + gitDirectory, "--work-tree=."}
	listing, err := Disk{}.runGit(ctx, append(gitOptions, "ls-tree", "-r", "-z", "--long", "--full-tree", "--end-of-options",
		revision)...)
	if err != nil {
		return nil, err
	}
	store, err := startBlobStore(Disk{}.newGitCommand(ctx, append(gitOptions, "cat-file", "--batch")...))
	if err != nil {
		return nil, err
	}
	r.store.byDirectory[prefix] = store
	for _, blob := range parseTreeListing(listing) {
		relativePath := blob.Path
		blob.Path = JoinPath(prefix, relativePath)
		if blob.IsSubmodule {
			blobs = append(blobs, r.listSubmodule(ctx, disk, relativePath, blob)...)
		} else {
			blobs = append(blobs, blob)
		}
	}
	return blobs, nil
}

// listSubmodule returns the files of the submodule at name in disk, or only link if its commit is not available.
func (r *Revision) listSubmodule(ctx context.Context, disk Disk, name string, link Blob) []Blob {
	gitDirectory := JoinPath(name, ".git")
	if _, err := disk.Stat(name); err != nil { // the change removes it
		gitDirectory = ".git/modules/" + name
	}
	blobs, err := r.listTree(ctx, Disk{disk.resolveName(name)}, disk.resolveName(gitDirectory), link.ID, link.Path)
	if err != nil {
		return []Blob{link}
	}
	return blobs
}

// Close stops the git processes.
func (r *Revision) Close() (err error) {
	for _, store := range r.store.byDirectory {
		err = errors.Join(err, store.requests.Close(), store.command.Wait())
	}
	return err
}

func parseTreeListing(listing string) (blobs []Blob) {
	const symlinkMode = "120000"
	for record := range strings.SplitSeq(listing, "\x00") {
		attributes, name, _ := strings.Cut(record, "\t")
		fields := strings.Fields(attributes) // mode, type, ID, size
		if len(fields) == 4 {
			size, _ := strconv.ParseInt(fields[3], 10, 64) // a submodule has no size
			blobs = append(blobs, Blob{
				Path: name, ID: fields[2], Size: size, IsLink: fields[0] == symlinkMode, IsSubmodule: fields[1] == "commit",
			})
		}
	}
	return blobs
}

// revisionStore reads each blob from the repository or submodule that has it, and an ignored file from the work tree.
type revisionStore struct {
	workTree Disk
	// byDirectory has the store of the repository at ".", and that of each submodule at its path.
	byDirectory map[string]*gitBlobStore
}

func (s revisionStore) ReadBlob(blob Blob) ([]byte, error) {
	if blob.IsHidden {
		return os.ReadFile(s.workTree.resolveName(blob.Path))
	}
	directory := GetParent(blob.Path)
	for s.byDirectory[directory] == nil {
		directory = GetParent(directory)
	}
	return s.byDirectory[directory].readBlob(blob)
}

func (revisionStore) PrefetchBlobs(context.Context, []Blob) error { return nil }

// gitBlobStore reads blobs through one `git cat-file --batch` process.
type gitBlobStore struct {
	mutex     sync.Mutex
	command   *exec.Cmd
	requests  io.WriteCloser
	responses *bufio.Reader
}

func startBlobStore(command *exec.Cmd) (*gitBlobStore, error) {
	requests, err := command.StdinPipe()
	if err != nil {
		return nil, err
	}
	responses, err := command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	return &gitBlobStore{command: command, requests: requests, responses: bufio.NewReader(responses)}, command.Start()
}

func (s *gitBlobStore) readBlob(blob Blob) ([]byte, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if _, err := io.WriteString(s.requests, blob.ID+"\n"); err != nil {
		return nil, err
	}
	header, err := s.responses.ReadString('\n')
	if err != nil {
		return nil, err
	}
	var size int
	if _, err := fmt.Sscanf(header, blob.ID+" blob %d", &size); err != nil {
		return nil, fmt.Errorf("git has no blob %s", blob.ID)
	}
	content := make([]byte, size+len("\n"))
	_, err = io.ReadFull(s.responses, content)
	return content[:size], err
}
