package nvvm

import (
	"slices"
	"strings"
)

const imageProperty = "width|height|depth|array.size=array_size|channel.order=channel_order|channel.data.type=channel_data_type"

// Handles of textures, samplers and surfaces, and questions about them.
var imageRows = []row{
	{"texsurf.handle.internal<p1>", "i64 = &p1", "mov.u64 $d0, $s0", computes, always},
	{"txq.{" + imageProperty + "|num.samples=num_samples|num.mipmap.levels=num_mipmap_levels}", "i32 = i64",
		"txq.#0.b32 $d0, [$s0]", costly, always},
	{"suq.{" + imageProperty + "}", "i32 = i64", "suq.#0.b32 $d0, [$s0]", costly, always},
	{"istypep.{texture=texref|sampler=samplerref|surface=surfref}", "i1 = i64", "istypep.#0 $d0, $s0", costly, always},
}

const (
	handles     = "{=2|.unified=1}" // a texture and a sampler, or both in one
	flatImage   = ".{1d|2d|3d|1d.array=a1d|2d.array=a2d}"
	cubeImage   = ".{cube|cube.array=acube}"
	texel       = ".v4{f32|s32|u32}"
	outOfBounds = ".{clamp|trap|zero}"
	surfaceData = ".{i8=b8|i16=b16|i32=b32|i64=b64|v2i8=v2.b8|v2i16=v2.b16|v2i32=v2.b32|v2i64=v2.b64|" +
		"v4i8=v4.b8|v4i16=v4.b16|v4i32=v4.b32}"
)

// The words are the number of handles, the geometry, the types of texels and coordinates, and how the level of
// detail is given, if it is.
var textureRows = []row{
	{"tex" + handles + flatImage + texel + ".{f32|s32}", "#0 #1 #2 #3", "tex.#1.v4.#2.#3", reads, always},
	{"tex" + handles + flatImage + ".{level|grad}" + texel + ".f32", "#0 #1 #3 f32 #2",
		"tex.#2.#1.v4.#3.f32", reads, always},
	{"tex" + handles + cubeImage + texel + ".f32", "#0 #1 #2 f32", "tex.#1.v4.#2.f32", reads, always},
	{"tex" + handles + cubeImage + ".level" + texel + ".f32", "#0 #1 #2 f32 level",
		"tex.level.#1.v4.#2.f32", reads, always},
	{"tex.unified" + cubeImage + ".grad" + texel + ".f32", "1 #0 #1 f32 grad",
		"tex.grad.#0.v4.#1.f32", reads, Need{PTX: 43}},
	{"tld4" + handles + ".{r|g|b|a}.2d" + texel + ".f32", "#0 2d #2 f32", "tld4.#1.2d.v4.#2.f32", reads, always},
}

func textureOperands(words []string, opcode string) (signature, template string) {
	var o operandList
	geometry := words[1]
	operands := []string{o.returns(words[2], 4), o.imageAddress(int(number(words[0], 0)), geometry, words[3])}
	switch {
	case slices.Contains(words, "level"):
		operands = append(operands, o.value("f32"))
	case slices.Contains(words, "grad"):
		for range 2 {
			operands = append(operands, paddedVector(o.values("f32", dimensions(geometry))))
		}
	}
	return o.signature(), instruction(opcode, operands...)
}

// The words are the direction, the geometry and the data.
var surfaceRows = []row{
	{"suld" + flatImage + surfaceData + outOfBounds, "load #0 #1", "suld.b.#0.#1.#2", reads, always},
	{"sust.b" + flatImage + surfaceData + outOfBounds, "store #0 #1", "sust.b.#0.#1.#2", orders, always},
	{"sust.p" + flatImage + ".{i32=b32|v2i32=v2.b32|v4i32=v4.b32}.trap", "store #0 #1",
		"sust.p.#0.#1.trap", orders, always},
}

func surfaceOperands(words []string, opcode string) (signature, template string) {
	var o operandList
	lane, count := words[2], 1
	if lanes, rest, isVector := strings.Cut(lane, "."); isVector {
		lane, count = rest, int(number(lanes[1:], 0))
	}
	if lane == "b8" { // there are no registers of one byte
		lane = "b16"
	}
	address := o.imageAddress(1, words[1], "i32")
	if words[0] == "load" {
		template = instruction(opcode, o.returns(lane, count), address)
	} else {
		template = instruction(opcode, address, vector(o.values(lane, count)))
	}
	return o.signature(), template
}

// imageAddress adds the handles, the layer if the image is an array, and the coordinates.
func (o *operandList) imageAddress(handles int, geometry, coordinate string) string {
	var address []string
	for range handles {
		address = append(address, "$s"+o.next("i64"))
	}
	var position []string
	if geometry[0] == 'a' {
		position = o.values("i32", 1)
	}
	position = append(position, o.values(coordinate, dimensions(geometry))...)
	return "[" + strings.Join(append(address, paddedVector(position)), ", ") + "]"
}

func dimensions(geometry string) int {
	if strings.HasSuffix(geometry, "cube") {
		return 3
	}
	return int(geometry[len(geometry)-2] - '0')
}

// paddedVector repeats the last of three elements, as PTX has no vectors of that length.
func paddedVector(list []string) string {
	if len(list) == 3 {
		list = append(list, list[2])
	}
	return vector(list)
}
