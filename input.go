package ptxc

// A Library is a module from which compilations take what they need.
type Library struct{}
