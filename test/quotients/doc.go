// Package quotients tests the divisions and square roots that ptxc expands itself, on the operands that are hardest
// to round and at the ends of each range.
package quotients
