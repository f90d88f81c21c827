package filecheck

import (
	"strings"
	"testing"
)

const sample = `.entry first(
	ld.global.b32 	%r1, [%rd1];
	ld.global.v2.b32 	{%r2, %r3}, [%rd1+8];
	add.s32 	%r4, %r1, %r2;
	add.s32 	%r5, %r4, %r4;
	ret;
.entry second(
	mul.lo.s32 	%r1, %r2, 3;
	ret;
`

func TestCheck(t *testing.T) {
	for _, test := range []struct{ script, failure string }{
		{"C: ld.global.b32 %r1,   [%rd1]; | C: ret", ""},
		{"C: mul | C: add", "is not found from line 8"},
		{"C: ld.global.b3.", "is not found"},
		{"C: ld | C-NEXT: ld | C-SAME: +8", ""},
		{"C: first | C-NEXT: add", "not on the next line, but at line 4"},
		{"C: ld | C-NEXT: %r1", "not on the next line"},
		{"C: ld | C-SAME: +8", "not on the same line"},
		{"C: first | C-NOT: mul | C: ret", ""},
		{"C: first | C-NOT: add | C: ret", "is found at line 4"},
		{"C: first | C-NOT: mul", "is found at line 8"},
		{"C-NOT: div", ""},
		{"C-LABEL: first | C-NOT: mul | C-LABEL: second | C-NEXT: mul", ""},
		{"C-LABEL: first | C: mul | C-LABEL: second", "is not found"},
		{"C-LABEL: third", "is not found"},
		{"C-DAG: add | C-DAG: ld | C: ret", ""},
		{"C-DAG: add | C-DAG: add", ""},
		{"C-DAG: add | C-DAG: add | C-DAG: add", "is not found"},
		{"C-DAG: add | C-DAG: first | C: ld", "is not found"},
		{"C-DAG: add | C-NOT: div | C-DAG: ld", "is not found"},
		{"C-COUNT-2: add | C-NOT: add", ""},
		{"C-COUNT-3: add", "is not found"},
		{"C: add.{{s|u}}32 {{%r[0-9]{1,2}}}, | C: {{^}} ret;{{$}}", ""},
		{"C: v2.b32 {{{%r.}}, {{%r.}}},", ""},
		{"C: [[A:%r[0-9]+]], [[[P:%rd[0-9]+]]]; | C: {[[B:%r[0-9]+]], {{.*}}[[[P]]+8] | C: add.s32 {{.*}}, [[A]], [[B]];", ""},
		{"C: [[A:%r[0-9]+]], | C: add.s32 [[A]]", "with A = %r1"},
		{"C: add.s32 {{%r.}}, [[X:%r.]], [[X]]; | C-NEXT: ret", ""},
		{"C: mul.lo.s32 [[X:%r.]], [[X]]", "is not found"},
		{"C: [[X]]", "X is not defined"},
		{"C-NOT: [[X]]", "X is not defined"},
		{"C-LABEL: [[X:.*]]", "cannot have variables"},
		{"C-NXET: ret", "unknown directive"},
		{"C-NEXT: ret", "no check comes before it"},
		{"C-COUNT-0: ret", "positive"},
		{"C:", "is empty"},
		{"C: {{.*", "not closed"},
		{"C: {{(}}", "missing closing )"},
		{"C: [[a b]]", "not a variable"},
		{"ABC: ret | X-C: ret", "no check line has the prefix C"},
	} {
		err := Check("; "+strings.ReplaceAll(test.script, " | ", "\n; "), sample, "C")
		if (err == nil) != (test.failure == "") || err != nil && !strings.Contains(err.Error(), test.failure) {
			t.Errorf("%s\ngot %v\nwant %q", test.script, err, test.failure)
		}
	}
}

func TestPrefixes(t *testing.T) {
	const script = "ALL: first\nONE: add\nTWO: div\nALL: second\n"
	if err := Check(script, sample, "ALL", "ONE"); err != nil {
		t.Error(err)
	}
	if err := Check(script, sample, "ALL", "TWO"); err == nil || !strings.HasPrefix(err.Error(), "line 3: TWO: div") {
		t.Errorf("got %v, want a failure of line 3", err)
	}
}
