// Mandelbrot draws the Mandelbrot set on the GPU and saves it as a PNG.
//
//	go run ./examples/mandelbrot [-runtime=opencl] [-width=1600] [-o mandelbrot.png]
package main

import (
	"bytes"
	"context"
	_ "embed"
	"flag"
	"image"
	"image/color"
	"image/png"
	"log"
	"math"
	"os"

	"github.com/ptxc/ptxc"
	"github.com/ptxc/ptxc/gpu"
)

//go:embed mandelbrot.ll
var source []byte

func main() {
	runtime := gpu.CUDA
	flag.Var(&runtime, "runtime", "cuda or opencl")
	width := flag.Int("width", 1600, "the width in pixels")
	output := flag.String("o", "mandelbrot.png", "the file to write")
	flag.Parse()

	device, err := gpu.Open(runtime, 0)
	if err != nil {
		log.Fatal(err)
	}
	defer device.Close()
	if err := draw(device, *width, *output); err != nil {
		log.Fatal(err)
	}
}

func draw(device *gpu.Device, width int, path string) error {
	bounds := image.Rect(0, 0, width, width*3/4)
	steps, err := countSteps(device, width, bounds.Dy())
	if err != nil {
		return err
	}
	var file bytes.Buffer
	if err := png.Encode(&file, &image.Paletted{Pix: steps, Stride: width, Rect: bounds, Palette: palette()}); err != nil {
		return err
	}
	return os.WriteFile(path, file.Bytes(), 0o666)
}

// countSteps runs the kernel, with a thread for each pixel.
func countSteps(device *gpu.Device, width, height int) ([]uint8, error) {
	info := device.Info()
	options := ptxc.Options{Triple: info.Runtime.Triple(), CPU: info.CPU()}
	result, err := ptxc.Compile(context.Background(), options, ptxc.Source("mandelbrot.ll", source))
	if err != nil {
		return nil, err
	}
	module, err := device.Load(result.Code)
	if err != nil {
		return nil, err
	}
	defer module.Close()
	kernel, err := module.Kernel("mandelbrot")
	if err != nil {
		return nil, err
	}
	pixels, err := gpu.NewBuffer[uint8](device, width*height)
	if err != nil {
		return nil, err
	}
	defer pixels.Free()
	config := gpu.Linear(width, 128)
	config.Grid.Y = height
	if _, err := kernel.Launch(config, pixels, gpu.Value(int32(width))); err != nil {
		return nil, err
	}
	return pixels.Read()
}

// palette goes from black through blue to white.
func palette() color.Palette {
	colors := make(color.Palette, 256)
	for i := range colors {
		level := func(gamma float64) uint8 { return uint8(255 * math.Pow(float64(i)/255, gamma)) }
		colors[i] = color.RGBA{R: level(0.9), G: level(0.55), B: level(0.3), A: 255}
	}
	return colors
}
