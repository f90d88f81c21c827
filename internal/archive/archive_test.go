package archive

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// pack makes an archive of names and contents in turn.
func pack(pairs ...string) []byte {
	data := []byte(magic)
	for i := 0; i < len(pairs); i += 2 {
		text := pairs[i+1]
		data = fmt.Appendf(data, "%-48s%-10d`\n%s%s", pairs[i], len(text), text, strings.Repeat("\n", len(text)%2))
	}
	return data
}

const longName = "a name of more than 16 bytes.bc"

var dialects = map[string][]byte{
	"GNU":     pack("/", "index", "//", "x/\n"+longName+"/\n", "a.bc/", "odd", "/3", "even", "lib.rmeta/", "types"),
	"Windows": pack("/", "index", "/", "index", "//", longName+"\x00", "a.bc/", "odd", "/0", "even"),
	"BSD":     pack("#1/12", "__.SYMDEF\x00\x00\x00index", "a.bc", "odd", "#1/32", longName+"\x00even"),
}

func TestMembers(t *testing.T) {
	want := []Member{{"a.bc", []byte("odd")}, {longName, []byte("even")}}
	for name, data := range dialects {
		got, err := Members(data)
		if diff := cmp.Diff(want, got); !Is(data) || err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestDamage(t *testing.T) {
	whole := pack("a.bc/", "even")
	damaged := [][]byte{[]byte(thinMagic), pack("/9", "no table"), pack("#1/99", "short"), pack("#1/-1", "")}
	for size := len(magic) + 1; size < len(whole); size++ {
		damaged = append(damaged, whole[:size])
	}
	for _, data := range damaged {
		if members, err := Members(data); err == nil {
			t.Errorf("%q gives %q", data, members)
		}
	}
}
