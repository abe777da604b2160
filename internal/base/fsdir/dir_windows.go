package fsdir

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Dir is an open directory. It is safe for concurrent use.
type Dir struct{ path string }

// Open opens the directory at path, which may be a symlink.
func Open(path string) (Dir, error) {
	_, err := os.Stat(path)
	return Dir{path}, err
}

// Sub opens a directory in d. The name ends in a NUL, as in Lstat.
func (d Dir) Sub(nameNUL string) (Dir, error) {
	return Dir{filepath.Join(d.path, nameNUL[:len(nameNUL)-1])}, nil
}

// Close releases the handle.
func (d Dir) Close() {}

// Stat describes d itself.
func (d Dir) Stat() (Info, error) { return Stat(d.path) }

// Lstat describes an entry of d. The name ends in a NUL, which other platforms need.
func (d Dir) Lstat(nameNUL string) (Info, error) {
	path := filepath.Join(d.path, nameNUL[:len(nameNUL)-1])
	info, attributes, err := describe(path, windows.FILE_FLAG_OPEN_REPARSE_POINT)
	if attributes&windows.FILE_ATTRIBUTE_REPARSE_POINT != 0 {
		// Symlinks and junctions have a target; a cloud placeholder is a file.
		if _, err := os.Readlink(path); err == nil {
			info.Kind = Symlink
		}
	}
	return info, err
}

// Stat describes the file at path, following symlinks.
func Stat(path string) (Info, error) {
	info, _, err := describe(path, 0)
	return info, err
}

// Identity tells the directory at path from a copy that took its place.
func Identity(path string) uint64 {
	var data windows.ByHandleFileInformation
	if query(path, 0, &data, new(basicInfo)) != nil {
		return 0
	}
	return uint64(data.FileIndexHigh)<<32 | uint64(data.FileIndexLow)
}

// List returns the entries of d, which lies at path, in no order.
func (d Dir) List(path string) ([]Name, error) {
	entries, err := os.ReadDir(path)
	return names(entries), err
}

// Readlink returns the text of the symlink at a path below d.
func (d Dir) Readlink(path string, buf []byte) ([]byte, error) {
	target, err := os.Readlink(filepath.Join(d.path, path))
	return append(buf[:0], filepath.ToSlash(target)...), err
}

// Read passes the regular file at a path below d to use, a buffer at a time.
func (d Dir) Read(path string, buf []byte, use func([]byte) error) error {
	file, err := os.Open(filepath.Join(d.path, path))
	if err != nil {
		return err
	}
	defer file.Close()
	for {
		n, err := file.Read(buf)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if err := use(buf[:n]); err != nil {
			return err
		}
	}
}

// basicInfo is FILE_BASIC_INFO, the only source of a file's change time.
type basicInfo struct {
	created, accessed, written, changed int64
	attributes, _                       uint32
}

func describe(path string, flags uint32) (info Info, attributes uint32, err error) {
	var data windows.ByHandleFileInformation
	var basic basicInfo
	if err := query(path, flags, &data, &basic); err != nil {
		return Info{}, 0, err
	}
	changed := windows.Filetime{LowDateTime: uint32(basic.changed), HighDateTime: uint32(basic.changed >> 32)}
	if basic.changed == 0 { // FAT keeps none
		changed = data.LastWriteTime
	}
	info = Info{Kind: File, Size: int64(data.FileSizeHigh)<<32 | int64(data.FileSizeLow)}
	index := uint64(data.FileIndexHigh)<<32 | uint64(data.FileIndexLow)
	info.Key = newKey(changed.Nanoseconds(), data.LastWriteTime.Nanoseconds(), info.Size, index, data.FileAttributes)
	if data.FileAttributes&windows.FILE_ATTRIBUTE_DIRECTORY != 0 {
		info.Kind = Directory
	}
	return info, data.FileAttributes, nil
}

func query(path string, flags uint32, data *windows.ByHandleFileInformation, basic *basicInfo) error {
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return err
	}
	const shareAll = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	handle, err := windows.CreateFile(name, windows.FILE_READ_ATTRIBUTES, shareAll, nil, windows.OPEN_EXISTING, flags|windows.FILE_FLAG_BACKUP_SEMANTICS, 0)
	if err != nil {
		return err
	}
	defer windows.CloseHandle(handle)
	if err := windows.GetFileInformationByHandle(handle, data); err != nil {
		return err
	}
	return windows.GetFileInformationByHandleEx(handle, windows.FileBasicInfo, (*byte)(unsafe.Pointer(basic)), uint32(unsafe.Sizeof(*basic)))
}
