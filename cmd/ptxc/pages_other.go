//go:build !linux

package main

// Only Linux takes advice on huge pages.

func skipToHugePages() {}

func reserveHugePages(int) {}
