// Package test holds the tests that go through the whole compiler. docs/testing.md says how to add one.
package test
