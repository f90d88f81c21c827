; needs: float
; Inverse trigonometric functions. Each finds a small angle, and measures it from the nearest axis.

; from_axis returns axis * pi/2 + times * angle, for an angle in two parts.
define $F @from_axis($F %axis, $F %times, { $F, $F } %angle) alwaysinline {
  %head = extractvalue { $F, $F } %angle, 0
  %tail = extractvalue { $F, $F } %angle, 1
  %axis.hi = fmul $F %axis, $half_pi_hi
  %axis.lo = fmul $F %axis, $half_pi_lo
  %hi = call $F @llvm.fma($F %times, $F %head, $F %axis.hi)
  %lo = call $F @llvm.fma($F %times, $F %tail, $F %axis.lo)
  %sum = fadd $F %hi, %lo
  ret $F %sum
}

; small_asin returns, in two parts, asin(a), or if steep is set asin(sqrt((1 - a)/2)), which is half of acos(a).
define { $F, $F } @small_asin($F %a, i1 %steep) alwaysinline {
  %versed = call $F @llvm.fma($F %a, $F -0.5, $F 0.5)
  %positive = fadd $F %versed, ${2^-100} ; changes only zero
  %rough = call afn $F @llvm.sqrt($F %positive)
  %inverse = fdiv afn $F 1.0, %rough
  %root = fmul $F %versed, %inverse
  %minus.root = fneg $F %root
  %residue = call $F @llvm.fma($F %minus.root, $F %root, $F %versed)
  ; What the root lacks is residue * inverse/2, and it counts by the derivative of asin, about 1 + z/2.
  %weight = call $F @llvm.fma($F %versed, $F 0.25, $F 0.5)
  %lack = fmul $F %residue, %inverse
  %correction = fmul $F %lack, %weight

  %square = fmul $F %a, %a
  %z = select i1 %steep, $F %versed, $F %square
  %s = select i1 %steep, $F %root, $F %a
  %small = select i1 %steep, $F %correction, $F 0.0
  ${%q = polynomial asin %z}
  %excess = fmul $F %z, %q
  %tail = call $F @llvm.fma($F %excess, $F %s, $F %small)
  %both = call { $F, $F } @pair($F %s, $F %tail)
  ret { $F, $F } %both
}

define $F @asin($F %x) alwaysinline {
  %a = call $F @llvm.fabs($F %x)
  %steep = fcmp ogt $F %a, $asin_split
  %angle = call { $F, $F } @small_asin($F %a, i1 %steep)
  %axis = select i1 %steep, $F 1.0, $F 0.0
  %times = select i1 %steep, $F -2.0, $F 1.0
  %magnitude = call $F @from_axis($F %axis, $F %times, { $F, $F } %angle)
  %result = call $F @llvm.copysign($F %magnitude, $F %x)
  ret $F %result
}

define $F @acos($F %x) alwaysinline {
  %a = call $F @llvm.fabs($F %x)
  %steep = fcmp ogt $F %a, $asin_split
  %angle = call { $F, $F } @small_asin($F %a, i1 %steep)
  %negative = call i1 @is_negative($F %x)
  %end = select i1 %negative, $F 2.0, $F 0.0
  %axis = select i1 %steep, $F %end, $F 1.0
  %times.if.positive = select i1 %steep, $F 2.0, $F -1.0
  %times = call $F @negate_if(i1 %negative, $F %times.if.positive)
  %result = call $F @from_axis($F %axis, $F %times, { $F, $F } %angle)
  ret $F %result
}

; small_atan returns atan(t + t.lo) in two parts, for t from 0 to 1.
define { $F, $F } @small_atan($F %t, $F %t.lo) alwaysinline {
  %z = fmul $F %t, %t
  ${%q = polynomial atan %z}
  %excess = fmul $F %z, %q
  %derivative = call $F @llvm.fma($F %excess, $F 2.5, $F 1.0) ; within 0.04 of 1/(1 + z)
  %small = fmul $F %t.lo, %derivative
  %tail = call $F @llvm.fma($F %excess, $F %t, $F %small)
  %both = call { $F, $F } @pair($F %t, $F %tail)
  ret { $F, $F } %both
}

; long_quotient returns x/y in two parts.
define { $F, $F } @long_quotient($F %x, $F %y) alwaysinline {
  %inverse = fdiv afn $F 1.0, %y
  %q = fmul $F %x, %inverse
  %minus.q = fneg $F %q
  %residue = call $F @llvm.fma($F %minus.q, $F %y, $F %x)
  %hi = call $F @llvm.fma($F %residue, $F %inverse, $F %q)
  %minus.hi = fneg $F %hi
  %left = call $F @llvm.fma($F %minus.hi, $F %y, $F %x)
  %lo = fmul $F %left, %inverse
  %both = call { $F, $F } @pair($F %hi, $F %lo)
  ret { $F, $F } %both
}

define $F @atan($F %x) alwaysinline {
  %a = call $F @llvm.fabs($F %x)
  %steep = fcmp ogt $F %a, 1.0
  %finite = call $F @llvm.minnum($F %a, $F ${2^100})
  %inverse = fdiv afn $F 1.0, %finite
  %minus.inverse = fneg $F %inverse
  %miss = call $F @llvm.fma($F %minus.inverse, $F %finite, $F 1.0)
  %inverse.lo = fmul $F %miss, %inverse
  %t = select i1 %steep, $F %inverse, $F %a
  %t.lo = select i1 %steep, $F %inverse.lo, $F 0.0
  %angle = call { $F, $F } @small_atan($F %t, $F %t.lo)
  %axis = select i1 %steep, $F 1.0, $F 0.0
  %times = select i1 %steep, $F -1.0, $F 1.0
  %magnitude = call $F @from_axis($F %axis, $F %times, { $F, $F } %angle)
  %result = call $F @llvm.copysign($F %magnitude, $F %x)
  ret $F %result
}

; slope returns lesser/greater in two parts. Zero over zero is 0, and infinity over infinity is 1.
define { $F, $F } @slope($F %lesser, $F %greater) alwaysinline {
  ; Both are scaled until the greater is about 2^32, so that no step of the division overflows or is subnormal.
  %field = call i32 @exponent_field($F %greater)
  %down = sub i32 $bias, %field
  %exponent = add i32 %down, 1
  %finite.exponent = call i32 @llvm.smin(i32 %exponent, i32 $bias)
  %factor = call $F @power_of_two(i32 %finite.exponent)
  %lesser.unit = fmul $F %lesser, %factor
  %greater.unit = fmul $F %greater, %factor
  %x = fmul $F %lesser.unit, ${2^31}
  %y = fmul $F %greater.unit, ${2^31}
  %quotient = call { $F, $F } @long_quotient($F %x, $F %y)
  %hi = extractvalue { $F, $F } %quotient, 0
  %lo = extractvalue { $F, $F } %quotient, 1

  %both.infinite = fcmp oeq $F %lesser, $infinity
  %limit = select i1 %both.infinite, $F 1.0, $F 0.0
  %ordinary = call i1 @is_ordinary($F %greater)
  %t = select i1 %ordinary, $F %hi, $F %limit
  %t.lo = select i1 %ordinary, $F %lo, $F 0.0
  %both = call { $F, $F } @pair($F %t, $F %t.lo)
  ret { $F, $F } %both
}

define $F @atan2($F %y, $F %x) alwaysinline {
  %rise = call $F @llvm.fabs($F %y)
  %run = call $F @llvm.fabs($F %x)
  %steep = fcmp ogt $F %rise, %run
  %lesser = select i1 %steep, $F %run, $F %rise
  %greater = select i1 %steep, $F %rise, $F %run
  %slope = call { $F, $F } @slope($F %lesser, $F %greater)
  %t = extractvalue { $F, $F } %slope, 0
  %t.lo = extractvalue { $F, $F } %slope, 1
  %angle = call { $F, $F } @small_atan($F %t, $F %t.lo)

  %leftward = call i1 @is_negative($F %x)
  %end = select i1 %leftward, $F 2.0, $F 0.0
  %axis = select i1 %steep, $F 1.0, $F %end
  %backward = xor i1 %steep, %leftward
  %times = select i1 %backward, $F -1.0, $F 1.0
  %magnitude = call $F @from_axis($F %axis, $F %times, { $F, $F } %angle)
  %signed = call $F @llvm.copysign($F %magnitude, $F %y)
  %unordered = fcmp uno $F %x, %y
  %result = select i1 %unordered, $F $nan, $F %signed
  ret $F %result
}
