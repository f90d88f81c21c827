package narrow_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/internal/testkit/irsim"
	"github.com/ptxc/ptxc/internal/testkit/irtest"
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/lower/internal/narrow"
)

// In a step, T is the narrow type, V its result, X a recent value, and Y a value or a constant.
var steps = []string{
	"V = add T X, Y", "V = add nsw T X, Y", "V = add nuw T X, Y", "V = sub T Y, X", "V = sub nsw T X, Y",
	"V = mul T X, Y", "V = mul nuw T X, Y", "V = and T X, Y", "V = and T X, Y", "V = or T X, Y", "V = xor T X, Y",
	"V = udiv T X, Y", "V = sdiv T X, Y", "V = urem T X, Y", "V = srem T X, Y",
	"V = shl T X, 1", "V = shl nsw T X, 1", "V = lshr T X, 1", "V = ashr T X, 1",
	"Vn = and T X, 3 \n V = lshr T Y, Vn", "Vn = add T X, Y \n V = ashr T Y, Vn",
	"V = call T @llvm.smin(T X, T Y)", "V = call T @llvm.smax(T X, T Y)",
	"V = call T @llvm.umin(T X, T Y)", "V = call T @llvm.umax(T X, T Y)", "V = call T @llvm.abs(T X, i1 false)",
	"Vc = icmp ult T X, Y \n V = select i1 Vc, T Y, T X", "Vc = icmp sle T X, Y \n V = select i1 Vc, T X, T Y",
	"Vc = icmp eq T X, Y \n V = sext i1 Vc to T", "Vc = icmp ugt T X, Y \n V = zext i1 Vc to T",
	"Vn = trunc T X to i3 \n V = sext i3 Vn to T", "Vn = trunc T X to i3 \n V = zext i3 Vn to T",
	"Vn = sext T X to i64 \n Vw = lshr i64 Vn, 3 \n V = trunc i64 Vw to T",
}

// randomFunction returns a few steps that run twice in a loop.
func randomFunction(random *rand.Rand, width int) string {
	values := []string{"%b", "%p"}
	recent := func() string { return values[max(len(values)-1-random.IntN(3), 0)] }
	operand := func() string {
		return []string{recent(), recent(), fmt.Sprint(random.IntN(15) - 7), fmt.Sprint(-1 << (width - 1))}[random.IntN(4)]
	}
	start, body := []string{"%a", "%a", "-3", "2"}[random.IntN(4)], ""
	for i := range 1 + random.IntN(4) {
		v := fmt.Sprintf("%%s%d", i)
		body += strings.NewReplacer("V", v, "X", recent(), "Y", operand()).Replace(steps[random.IntN(len(steps))]) + "\n"
		values = append(values, v)
	}
	return strings.ReplaceAll(fmt.Sprintf(`define i64 @f(T %%a, T %%b) {
		entry: br label %%loop
		loop: %%p = phi T [%s, %%entry], [%s, %%loop]
		%%again = phi i1 [true, %%entry], [false, %%loop]
		%s br i1 %%again, label %%loop, label %%done
		done: %%r = %s T %s to i64
		ret i64 %%r }`, start, recent(), body, []string{"zext", "sext"}[random.IntN(2)], values[len(values)-1]),
		"T", fmt.Sprint("i", width))
}

func TestPromoteKeepsResults(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	w := &pass.Worker{Unit: &pass.Unit{Context: t.Context(), Layout: irsim.NVPTX64()}}
	run := func(f *ir.Body, args []irsim.Value) (irsim.Value, error) {
		return (&irsim.Machine{Layout: w.Layout, Steps: 1000}).Call(f, args...)
	}
	for range 3000 {
		width := []int{4, 8, 16}[random.IntN(3)]
		text := randomFunction(random, width)
		f := irtest.Parse(t, text).Lookup("f").Body()
		original := f.Clone(f.Owner(), nil)
		narrow.Promote(w, f)
		for v := range f.AllInstrs() {
			if f.Op(v).IsArithmetic() && f.Type(v) == ir.Int(width) {
				t.Fatalf("a narrow %s is left of\n%s", f.Op(v), text)
			}
		}
		for range 6 {
			args := []irsim.Value{irsim.Uint(random.Uint64N(1 << width)), irsim.Uint(random.Uint64N(1 << width))}
			want, err := run(original, args)
			if errors.Is(err, irsim.ErrUndefined) {
				continue
			}
			if got, err := run(f, args); err != nil || !got.Refines(want) {
				t.Fatalf("on %v: got %v (%v), want %v\n%s", args, got, err, want, text)
			}
		}
	}
}
