package test

import (
	"bytes"
	"errors"
	"flag"
	"hash/crc32"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ptxc/ptxc"
	"github.com/ptxc/ptxc/internal/cmdline"
	"github.com/ptxc/ptxc/internal/read"
	"github.com/ptxc/ptxc/internal/testkit/randomir"
)

// A case triggers its rules. Small edits to its functions land on both sides of the conditions that guard those rules.

var variants = flag.Int("variants", 24, "how many variants of each case to try")

// variantCPUs take turns with the one that the run names.
var variantCPUs = []string{"sm_52", "sm_60", "sm_70", "sm_75", "sm_80", "sm_90", "sm_100"}

// checkVariants edits the one input of a run at random. ptxc may refuse a variant, or else must agree with its IR.
func (c *testCase) checkVariants(t *testing.T, r run) {
	command, err := cmdline.Parse(r.args, cmdline.Compiler...)
	if err != nil || len(c.inputs(command)) != 1 || command.PrintLayout {
		return
	}
	file, ownCPU := c.file(c.inputs(command)[0]), command.Options.CPU
	if slices.Contains(c.varied, file.Name) {
		return
	}
	c.varied = append(c.varied, file.Name)
	original := file.Data
	defer func() { file.Data = original }()
	isValid := func(text string) bool {
		_, err := read.Module(file.Name, []byte(text), read.Options{Reader: read.Native, Jobs: 1})
		return err == nil
	}
	command.Options.EmitLLVM, command.Options.PrintAfter = false, ""
	for i := range *variants {
		random := rand.New(rand.NewPCG(uint64(crc32.ChecksumIEEE([]byte(t.Name()))), uint64(i)))
		file.Data = []byte(randomir.Vary(random, string(original), isValid))
		command.Options.Level, command.Options.CPU = []ptxc.Level{ptxc.O3, ptxc.O2, ptxc.O3, ptxc.O2, ptxc.O0}[i%5], ownCPU
		if i%3 == 2 {
			command.Options.CPU = variantCPUs[random.IntN(len(variantCPUs))]
		}
		if err := c.checkVariant(t, command, random); err != nil {
			o := command.Options
			t.Errorf("%s: %s\nvariant %d, with -O%d -mcpu=%s: %v\n%s", c.path, r.line, i, o.Level-ptxc.O0, o.CPU, err, file.Data)
			return
		}
	}
}

func (c *testCase) checkVariant(t *testing.T, command *cmdline.Command, random *rand.Rand) error {
	ptx, err := c.compile(t, command, new(bytes.Buffer))
	if errors.Is(err, ptxc.ErrInternal) {
		return err
	}
	if !bytes.Contains(ptx, []byte(".address_size 64")) {
		return nil
	}
	return agree(c.subjects(command, sampling{random: random, attempts: 12, isStrict: true}), ptx)
}
