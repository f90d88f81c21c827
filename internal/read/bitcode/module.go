// Package bitcode reads the bitcode that LLVM 3.8 to 22 write.
//
// Opening a file reads its types and the declarations of its globals, and notes where the rest is. A function or an
// initialiser is decoded when it is loaded, and with it only the constants and the metadata that it uses.
package bitcode

import (
	"bytes"
	"encoding/binary"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/ptxc/ptxc/internal/diag"
	"github.com/ptxc/ptxc/internal/limit"
	"github.com/ptxc/ptxc/internal/read/build"
	"github.com/ptxc/ptxc/ir"
)

const (
	magic        = "BC\xC0\xDE"
	wrapperMagic = "\xDE\xC0\x17\x0B"
)

// The kinds of block.
const (
	blockInfoBlock      = 0
	moduleBlock         = 8
	attrListBlock       = 9
	attrGroupBlock      = 10
	constantsBlock      = 11
	functionBlock       = 12
	identificationBlock = 13
	symbolBlock         = 14
	metadataBlock       = 15
	attachmentBlock     = 16
	typeBlock           = 17
	bundleTagBlock      = 21
	metadataKindBlock   = 22
	stringTableBlock    = 23
	scopeBlock          = 26
	blockKinds          = 27
)

// The records of a module.
const (
	moduleVersion  = 1
	moduleTriple   = 2
	moduleLayout   = 3
	moduleAsm      = 4
	moduleVariable = 7
	moduleFunction = 8
	moduleOldAlias = 9
	moduleAlias    = 14
	moduleIFunc    = 18
)

// Is reports whether data starts as bitcode does.
func Is(data []byte) bool {
	return bytes.HasPrefix(data, []byte(magic)) || bytes.HasPrefix(data, []byte(wrapperMagic))
}

// Read opens the module in data, which must not change afterwards. All bodies are deferred: loading one verifies it,
// gives it in compact form, and sets the line of its function.
func Read(in build.Input, data []byte) (_ *ir.Module, err error) {
	defer catch(&err, func(message string) *diag.Diagnostic { return diag.At(in.Source, 0, "%s", message) })
	f := &file{Input: in, module: ir.NewModule(in.Source)}
	f.metadata.keepsAll = in.Debug != nil
	f.budget.Store(limit.Unpacked + limit.UnpackedPerByte*int64(len(data)))
	f.scanFile(unwrap(data))
	f.readTypes()
	f.readAttributes()
	f.declareGlobals()
	f.readScopes()
	f.bundleTags = f.readTexts(bundleTagBlock)
	f.constants.first = uint64(len(f.symbols))
	for _, block := range f.constantBlocks {
		f.constants.read(f, block, &f.record)
	}
	f.readMetadata()
	f.record = record{}
	if err := build.FinishModule(f.module); err != nil {
		return nil, err
	}
	return f.module, nil
}

// A file holds the tables of a module that its bodies refer to. They do not change once it is open.
type file struct {
	build.Input
	module  *ir.Module
	version uint64
	record  record
	kept    arena

	blocks         [blockKinds]cursor // the last of each kind
	bodyBlocks     []extent
	constantBlocks []cursor
	metadataBlocks []cursor
	stringTable    string

	types       []typeEntry
	defaultType uint64 // i32, which constants have until a record says otherwise
	attrLists   []attrList
	symbols     []symbol
	constants   constantTable
	metadata    metadataTable
	kinds       []string // of attachments
	scopes      []string
	bundleTags  []string
	allocaSpace ir.Space

	decoders sync.Pool
	budget   atomic.Int64
}

// spend counts the work of building n values. What a file holds once may be copied for each use, so without a bound
// a small file could take any time and room.
func (f *file) spend(n int) {
	if f.budget.Add(-int64(n)) < 0 {
		panic(refuse("the bitcode unpacks to more than the limit of %d values and %d for each byte",
			limit.Unpacked, limit.UnpackedPerByte))
	}
}

// spendBytes is like spend, for text and data.
func (f *file) spendBytes(n int) {
	const bytesPerValue = 32
	f.spend(n / bytesPerValue)
}

// unwrap strips the header that some platforms put ahead of bitcode.
func unwrap(data []byte) []byte {
	const headerSize = 20
	if !bytes.HasPrefix(data, []byte(wrapperMagic)) {
		return data
	}
	if len(data) >= headerSize {
		offset, size := uint64(binary.LittleEndian.Uint32(data[8:])), uint64(binary.LittleEndian.Uint32(data[12:]))
		if offset+size <= uint64(len(data)) {
			return data[offset : offset+size]
		}
	}
	panic(refuse("truncated or damaged bitcode: its wrapper promises more than the file holds"))
}

func (f *file) scanFile(data []byte) {
	if !bytes.HasPrefix(data, []byte(magic)) {
		panic(damaged("the magic number is wrong"))
	}
	const smallestBlock = 96 // bits; archivers may leave some padding after the last
	c := cursor{data: data, extent: extent{8 * uint64(len(magic)), 8 * uint64(len(data)), 2}, info: new(blockInfo)}
	for c.left() >= smallestBlock && c.fixed(c.width) == enterBlock {
		switch block := c.enter(); block.block {
		case blockInfoBlock:
			block.readBlockInfo()
		case identificationBlock:
			f.checkEpoch(block)
		case moduleBlock:
			if f.blocks[moduleBlock].data != nil {
				panic(refuse("the file holds more than one module"))
			}
			f.blocks[moduleBlock] = block
			f.scanModule(block)
		case stringTableBlock:
			for r := range block.records(&f.record) {
				f.stringTable = string(r.blob)
			}
		}
	}
	if f.blocks[moduleBlock].data == nil {
		panic(refuse("truncated or damaged bitcode: the file holds no module"))
	}
}

func (f *file) checkEpoch(block cursor) {
	const epoch = 2
	for r := range block.records(&f.record) {
		if r.code == epoch && r.at(0) != 0 {
			panic(refuse("the bitcode is of epoch %d, and only that of LLVM 3.8 to 22 can be read", r.at(0)))
		}
	}
}

// scanModule reads the records of the module, and notes where its blocks are.
func (f *file) scanModule(c cursor) {
	for {
		switch c.next(&f.record) {
		case atEnd:
			if f.version != 1 && f.version != 2 {
				panic(refuse("the module has version %d, and only the bitcode of LLVM 3.8 to 22 can be read", f.version))
			}
			return
		case atBlock:
			f.noteBlock(c.enter())
		default:
			f.moduleRecord(&f.record)
		}
	}
}

func (f *file) noteBlock(c cursor) {
	switch {
	case c.block == blockInfoBlock:
		c.readBlockInfo()
	case c.block == functionBlock:
		f.blocks[functionBlock], f.bodyBlocks = c, append(f.bodyBlocks, c.extent)
	case c.block == constantsBlock:
		f.constantBlocks = append(f.constantBlocks, c)
	case c.block == metadataBlock:
		f.metadataBlocks = append(f.metadataBlocks, c)
	case c.block < blockKinds:
		f.blocks[c.block] = c
	}
}

func (f *file) moduleRecord(r *record) {
	switch r.code {
	case moduleVersion:
		f.version = r.next()
	case moduleTriple:
		f.module.SetTriple(r.text(), 0)
	case moduleLayout:
		f.setLayout(r.text())
	case moduleAsm:
		f.module.SetAsm(build.AsmLine(r.text()))
	case moduleVariable:
		f.symbols = append(f.symbols, symbol{kind: ir.Variable, operands: f.kept.keep(r.operands)})
	case moduleFunction:
		f.symbols = append(f.symbols, symbol{kind: ir.Function, operands: f.kept.keep(r.operands)})
	case moduleAlias:
		f.symbols = append(f.symbols, symbol{kind: ir.Alias, operands: f.kept.keep(r.operands)})
	case moduleOldAlias:
		panic(refuse("the module has an alias in a form older than LLVM 3.8"))
	case moduleIFunc:
		panic(refuse("ifunc is not supported: a GPU has no dynamic linker to resolve it"))
	}
}

// setLayout also notes the address space that allocas have unless they give one.
func (f *file) setLayout(layout string) {
	f.module.SetLayout(layout, 0)
	for item := range strings.SplitSeq(layout, "-") {
		if digits, ok := strings.CutPrefix(item, "A"); ok {
			n, _ := strconv.ParseUint(digits, 10, 24) // a bad layout is reported by whoever parses it
			f.allocaSpace = ir.Space(n)
		}
	}
}

// readTexts reads a block that has one string in each record.
func (f *file) readTexts(block int) (texts []string) {
	for r := range f.blocks[block].records(&f.record) {
		texts = append(texts, r.text())
	}
	return texts
}

func (f *file) readScopes() {
	if f.scopes = f.readTexts(scopeBlock); f.scopes == nil {
		f.scopes = []string{ir.ThreadScope.String(), ir.SystemScope.String()}
	}
}
