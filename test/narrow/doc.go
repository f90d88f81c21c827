// Package narrow tests every way in which a narrow or extreme integer arrives against every way in which it is used.
// That is where ptxas's faults have been: it keeps 8 and 16 bits in 32-bit registers, and forgets that numbers wrap.
package narrow
