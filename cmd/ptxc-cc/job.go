package main

import (
	"os"
	"slices"
	"strings"
)

// A job is a program that the driver would run, with its arguments.
type job []string

func (j job) isFrontEnd() bool { return len(j) > 1 && j[1] == "-cc1" }

func (j job) isForDevice() bool {
	return j.isFrontEnd() && strings.HasPrefix(j.value("-triple"), "nvptx")
}

func (j job) writesPTX() bool { return j.isForDevice() && j.has("-S") && !j.has("-emit-llvm") }

// defersToLinker reports whether the job leaves device code as bitcode, for LLVM to compile when it links.
func (j job) defersToLinker() bool {
	return j.isForDevice() && j.has("-emit-llvm-bc") && j.joined("-flto=") != ""
}

func (j job) needsBackEnd() bool { return j.writesPTX() || j.defersToLinker() }

func (j job) has(flag string) bool { return slices.Contains(j, flag) }

// values returns the word after each use of flag.
func (j job) values(flag string) (values []string) {
	for i := 1; i < len(j); i++ {
		if j[i-1] == flag {
			values = append(values, j[i])
		}
	}
	return values
}

// value returns the word after the last use of flag, or "".
func (j job) value(flag string) string {
	if values := j.values(flag); values != nil {
		return values[len(values)-1]
	}
	return ""
}

// joined returns the rest of the last word that starts with prefix, or "".
func (j job) joined(prefix string) string {
	for _, word := range slices.Backward(j) {
		if rest, ok := strings.CutPrefix(word, prefix); ok {
			return rest
		}
	}
	return ""
}

// with returns a job of the front end with more flags.
func (j job) with(flags ...string) job { return slices.Concat(j[:2], flags, j[2:]) }

// removeOutput leaves no old result of a job that has failed, as the driver does.
func (j job) removeOutput() {
	name := j.value("-o")
	if info, err := os.Lstat(name); err == nil && name != "-" && info.Mode().IsRegular() {
		os.Remove(name)
	}
}

var escaper = strings.NewReplacer(`"`, `\"`, `\`, `\\`, `$`, `\$`)

// String quotes the words as the driver does, in a form that suits both a shell and a response file.
func (j job) String() string {
	var line strings.Builder
	for _, word := range j {
		line.WriteString(` "` + escaper.Replace(word) + `"`)
	}
	return line.String()
}
