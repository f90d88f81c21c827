package main

import (
	"bytes"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"testing"

	"github.com/ptxc/ptxc"
	"github.com/ptxc/ptxc/gpu"
	"github.com/ptxc/ptxc/internal/testkit/gputest"
	"github.com/ptxc/ptxc/internal/testkit/testtool"
)

func TestCompile(t *testing.T) {
	result, err := ptxc.Compile(t.Context(), ptxc.Options{}, ptxc.Source("mandelbrot.ll", source))
	if err != nil {
		t.Fatal(err)
	}
	testtool.Assemble(t, result.Code)
}

// steps is the kernel in Go. The conversions stop Go from fusing products, as the IR forbids that too.
func steps(column, row, width int) uint8 {
	pitch := 3 / float32(width)
	cRe, cIm := float32(float32(column)*pitch)-2.25, float32(float32(row)*pitch)-1.125
	for n, re, im := uint8(1), cRe, cIm; ; n++ {
		re2, im2, product := float32(re*re), float32(im*im), float32(re*im)
		if re2+im2 > 4 || n == 0 {
			return n
		}
		re, im = re2-im2+cRe, product+product+cIm
	}
}

func TestGPUDraw(t *testing.T) {
	gputest.OnBoth(t, func(t *testing.T, d *gpu.Device) {
		gputest.Concurrently(t, func(t *testing.T, i int) {
			width, path := 200+4*i, filepath.Join(t.TempDir(), "set.png")
			if err := draw(d, width, path); err != nil {
				t.Fatal(err)
			}
			file, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			picture, err := png.Decode(bytes.NewReader(file))
			if err != nil || picture.Bounds() != image.Rect(0, 0, width, width*3/4) {
				t.Fatalf("not a picture of width %d: %v", width, err)
			}
			for at, got := range picture.(*image.Paletted).Pix {
				if want := steps(at%width, at/width, width); got != want {
					t.Fatalf("pixel (%d, %d) is %d, want %d", at%width, at/width, got, want)
				}
			}
		})
	})
}
