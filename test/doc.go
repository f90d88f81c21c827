// Package test holds the tests that go through the whole compiler. docs/contributing/testing.md says how to add one.
package test
