// Random makes random programs, and runs them on a GPU.
//
//	random make FOLDER FIRST LAST   write the programs of those seeds, each with its right result
//	random run [flags] FOLDER...    run each .ll file at -O0, -O2 and -O3, and print those that go wrong
//
// A file has a kernel @test that takes a zeroed buffer. Its line "; OUT: HEX" gives the first bytes that the buffer
// must hold afterwards, and "; THREADS: N" the size of its one block if that is not 1.
package main

import (
	"errors"
	"fmt"
	"os"
)

func main() {
	commands := map[string]func(args []string) error{"make": makeCases, "run": runCases, "work": work}
	err := errors.New("usage: random make FOLDER FIRST LAST | random run [flags] FOLDER")
	if len(os.Args) > 1 && commands[os.Args[1]] != nil {
		err = commands[os.Args[1]](os.Args[2:])
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "random:", err)
		os.Exit(1)
	}
}
