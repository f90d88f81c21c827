package gpu

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
)

const fatBinaryMagic = "\x50\xed\x55\xba"

func isBinary(image []byte) bool {
	return bytes.HasPrefix(image, []byte(elf.ELFMAG)) || bytes.HasPrefix(image, []byte(fatBinaryMagic))
}

// checkBinary makes sure that a cubin or a fat binary is as long as it says. The driver is not told the length.
func checkBinary(image []byte) error {
	size := uint64(len(image))
	if bytes.HasPrefix(image, []byte(fatBinaryMagic)) {
		var header struct {
			Magic         uint32
			Version, Size uint16
			Rest          uint64
		}
		_, err := binary.Decode(image, binary.LittleEndian, &header)
		if err != nil || header.Rest > size || uint64(header.Size) > size-header.Rest {
			return errors.New("the fat binary is cut short")
		}
		return nil
	}
	file, err := elf.NewFile(bytes.NewReader(image))
	if err != nil {
		return fmt.Errorf("the module is neither PTX text nor a whole cubin: %w", err)
	}
	if file.Machine != elf.EM_CUDA {
		return fmt.Errorf("the module is machine code for %v, not for a GPU", file.Machine)
	}
	for _, s := range file.Sections {
		// Some of NVIDIA's own types of section take no room in the file, whatever their size.
		if s.Type != elf.SHT_NOBITS && s.Type < elf.SHT_LOPROC && s.Offset+s.FileSize > size {
			return errors.New("the cubin is cut short")
		}
	}
	return nil
}
