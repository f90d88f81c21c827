; The small steps that the routines for every float format share.

; power_of_two returns 2^n, which must be normal.
define $F @power_of_two(i32 %n) alwaysinline {
  %field = add i32 %n, $bias
  %wide = $widen i32 %field to $I
  %bits = shl $I %wide, $fraction_bits
  %power = bitcast $I %bits to $F
  ret $F %power
}

; scale returns x * 2^n for an x near 1. The first product is exact, so a subnormal result is rounded only once.
define $F @scale($F %x, i32 %n) alwaysinline {
  %half = ashr i32 %n, 1
  %rest = sub i32 %n, %half
  %first = call $F @power_of_two(i32 %half)
  %second = call $F @power_of_two(i32 %rest)
  %partly = fmul $F %x, %first
  %fully = fmul $F %partly, %second
  ret $F %fully
}

; exponent_field returns the biased exponent of x.
define i32 @exponent_field($F %x) alwaysinline {
  %bits = bitcast $F %x to $I
  %lowered = lshr $I %bits, $fraction_bits
  %with.sign = $narrow $I %lowered to i32
  %field = and i32 %with.sign, $exponent_ones
  ret i32 %field
}

; significand returns the significand of x as an integer. Its leading bit is there unless x is subnormal or zero.
define $I @significand($F %x) alwaysinline {
  %field = call i32 @exponent_field($F %x)
  %bits = bitcast $F %x to $I
  %fraction = and $I %bits, $fraction_mask
  %with.leading = or $I %fraction, $leading_bit
  %subnormal = icmp eq i32 %field, 0
  %significand = select i1 %subnormal, $I %fraction, $I %with.leading
  ret $I %significand
}

; is_negative reports whether the sign bit of x is set.
define i1 @is_negative($F %x) alwaysinline {
  %bits = bitcast $F %x to $I
  %negative = icmp slt $I %bits, 0
  ret i1 %negative
}

; is_ordinary reports whether x is finite and not zero.
define i1 @is_ordinary($F %x) alwaysinline {
  %a = call $F @llvm.fabs($F %x)
  %finite = fcmp olt $F %a, $infinity
  %nonzero = fcmp ogt $F %a, zeroinitializer
  %ordinary = and i1 %finite, %nonzero
  ret i1 %ordinary
}

define $F @negate_if(i1 %negate, $F %x) alwaysinline {
  %negated = fneg $F %x
  %result = select i1 %negate, $F %negated, $F %x
  ret $F %result
}

; clamp limits the magnitude of x, and keeps a NaN.
define $F @clamp($F %x, $F %limit) alwaysinline {
  %a = call $F @llvm.fabs($F %x)
  %beyond = fcmp ogt $F %a, %limit
  %edge = call $F @llvm.copysign($F %limit, $F %x)
  %result = select i1 %beyond, $F %edge, $F %x
  ret $F %result
}

; nearest_integer rounds x * y to an integer, which must be small, and returns it in both forms. Adding a number whose
; last place is 1 does that without a conversion, which is slow.
define { $F, i32 } @nearest_integer($F %x, $F %y) alwaysinline {
  %shifted = call $F @llvm.fma($F %x, $F %y, $F $rounder)
  %k = fsub $F %shifted, $rounder
  %bits = bitcast $F %shifted to $I
  %offset = sub $I %bits, bitcast ($F $rounder to $I)
  %n = $narrow $I %offset to i32
  %with.k = insertvalue { $F, i32 } poison, $F %k, 0
  %both = insertvalue { $F, i32 } %with.k, i32 %n, 1
  ret { $F, i32 } %both
}

; normalize returns an x' that is not subnormal, and n such that x = x' * 2^n.
define { $F, i32 } @normalize($F %x) alwaysinline {
  %a = call $F @llvm.fabs($F %x)
  %subnormal = fcmp olt $F %a, $min_normal
  %raised = fmul $F %x, $two_to_fraction_bits
  %normal = select i1 %subnormal, $F %raised, $F %x
  %n = select i1 %subnormal, i32 -$fraction_bits, i32 0
  %with.normal = insertvalue { $F, i32 } poison, $F %normal, 0
  %both = insertvalue { $F, i32 } %with.normal, i32 %n, 1
  ret { $F, i32 } %both
}

define { $F, $F } @pair($F %first, $F %second) alwaysinline {
  %with.first = insertvalue { $F, $F } poison, $F %first, 0
  %both = insertvalue { $F, $F } %with.first, $F %second, 1
  ret { $F, $F } %both
}
