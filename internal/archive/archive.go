// Package archive lists the members of a static library in the format of ar, as GNU, BSD, Windows and rustc write it.
package archive

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

const (
	magic, thinMagic = "!<arch>\n", "!<thin>\n"

	// The places of the fields in a member's header.
	nameEnd, sizeStart, sizeEnd, headerSize = 16, 48, 58, 60
)

// A Member is one file of an archive.
type Member struct {
	Name string
	Data []byte
}

// Is reports whether data starts as an archive does.
func Is(data []byte) bool {
	return bytes.HasPrefix(data, []byte(magic)) || bytes.HasPrefix(data, []byte(thinMagic))
}

// Members returns the files of an archive, without its indexes and rustc's metadata. They share data.
func Members(data []byte) (members []Member, err error) {
	rest, ok := bytes.CutPrefix(data, []byte(magic))
	if !ok {
		return nil, errors.New("a thin archive only names its members; make it again without ar's T modifier")
	}
	var longNames []byte
	for len(rest) > 0 {
		offset := len(data) - len(rest)
		var m Member
		if m, rest, ok = next(rest); ok && m.Name == "//" {
			longNames = m.Data
		}
		if !ok || !m.resolveName(longNames) {
			return nil, fmt.Errorf("damaged archive: the member at byte %d is cut short or has a bad header", offset)
		}
		if !isBookkeeping(m.Name) {
			members = append(members, m)
		}
	}
	return members, nil
}

// next returns the member at the start of data, with its name as the header has it.
func next(data []byte) (m Member, rest []byte, ok bool) {
	if len(data) < headerSize || string(data[sizeEnd:headerSize]) != "`\n" {
		return m, nil, false
	}
	header, rest := string(data[:headerSize]), data[headerSize:]
	size, ok := number(header[sizeStart:sizeEnd], len(rest))
	if !ok {
		return m, nil, false
	}
	padded := min(size+size%2, len(rest))
	return Member{strings.TrimRight(header[:nameEnd], " "), rest[:size]}, rest[padded:], true
}

// resolveName finds a name that did not fit in the header. BSD puts it ahead of the data, and the others in a table.
func (m *Member) resolveName(longNames []byte) (ok bool) {
	name := []byte(m.Name)
	if length, isBSD := strings.CutPrefix(m.Name, "#1/"); isBSD {
		n, ok := number(length, len(m.Data))
		if !ok {
			return false
		}
		name, m.Data = m.Data[:n], m.Data[n:]
	} else if len(name) > 1 && name[0] == '/' && '0' <= name[1] && name[1] <= '9' {
		n, ok := number(m.Name[1:], len(longNames))
		if !ok {
			return false
		}
		name = longNames[n:]
	} else if bytes.HasPrefix(name, []byte("/")) {
		name = nil // an index, or the table of names
	}
	if end := bytes.IndexAny(name, "\n\x00"); end >= 0 {
		name = name[:end]
	}
	m.Name = strings.TrimSuffix(string(name), "/")
	return true
}

func number(field string, most int) (int, bool) {
	n, err := strconv.Atoi(strings.TrimRight(field, " "))
	return n, err == nil && 0 <= n && n <= most
}

func isBookkeeping(name string) bool {
	return name == "" || strings.HasPrefix(name, "__.SYMDEF") || strings.HasPrefix(name, "lib.rmeta")
}
