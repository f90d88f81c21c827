//go:build !linux

package main

// useHugePages does nothing where the kernel takes no such advice.
func useHugePages() {}
