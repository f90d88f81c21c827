package main

import (
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestConstantsAreCurrent(t *testing.T) {
	committed, err := os.ReadFile("../constants.go")
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(string(source()), string(committed)); diff != "" {
		t.Errorf("constants.go is stale; run go generate (-derived +committed):\n%s", diff)
	}
}
