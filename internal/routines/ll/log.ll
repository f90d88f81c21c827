; needs: float
; Logarithms. Each splits x into (1 + f) * 2^k, with 1 + f between sqrt(1/2) and sqrt(2).

; split_near_one returns f and k for an ordinary, positive x.
define { $F, $F } @split_near_one($F %x) alwaysinline {
  %normalized = call { $F, i32 } @normalize($F %x)
  %normal = extractvalue { $F, i32 } %normalized, 0
  %lift = extractvalue { $F, i32 } %normalized, 1
  %bits = bitcast $F %normal to $I
  %offset = sub $I %bits, bitcast ($F $sqrt_half to $I)
  %doublings = ashr $I %offset, $fraction_bits
  %excess = shl $I %doublings, $fraction_bits
  %m.bits = sub $I %bits, %excess
  %m = bitcast $I %m.bits to $F
  %f = fsub $F %m, 1.0
  %exponent = $narrow $I %doublings to i32
  %n = add i32 %exponent, %lift
  %k = sitofp i32 %n to $F
  %both = call { $F, $F } @pair($F %f, $F %k)
  ret { $F, $F } %both
}

; log_excess returns ln(1 + f) - f + small.
define $F @log_excess($F %f, $F %small) alwaysinline {
  ${%q = polynomial log %f}
  %slope = fmul $F %q, %f
  %excess = call $F @llvm.fma($F %slope, $F %f, $F %small)
  ret $F %excess
}

; log_or_special returns logarithm if x is positive and finite, and else what any logarithm of x is.
define $F @log_or_special($F %x, $F %logarithm) alwaysinline {
  %positive = fcmp ogt $F %x, 0.0
  %finite = fcmp olt $F %x, $infinity
  %zero = fcmp oeq $F %x, 0.0
  %minus.infinity = fneg $F $infinity
  %if.positive = select i1 %finite, $F %logarithm, $F $infinity
  %otherwise = select i1 %zero, $F %minus.infinity, $F $nan
  %result = select i1 %positive, $F %if.positive, $F %otherwise
  ret $F %result
}

; log_times returns ln(1 + f) * (unit.hi + unit.lo) + small.
define $F @log_times($F %f, $F %unit.hi, $F %unit.lo, $F %small) alwaysinline {
  %excess = call $F @log_excess($F %f, $F -0.0)
  %least = call $F @llvm.fma($F %f, $F %unit.lo, $F %small)
  %lesser = call $F @llvm.fma($F %excess, $F %unit.hi, $F %least)
  %result = call $F @llvm.fma($F %f, $F %unit.hi, $F %lesser)
  ret $F %result
}

define $F @log($F %x) alwaysinline {
  %split = call { $F, $F } @split_near_one($F %x)
  %f = extractvalue { $F, $F } %split, 0
  %k = extractvalue { $F, $F } %split, 1
  %small = fmul $F %k, $ln2_lo
  %excess = call $F @log_excess($F %f, $F %small)
  %near = fadd $F %f, %excess
  %logarithm = call $F @llvm.fma($F %k, $F $ln2_hi, $F %near)
  %result = call $F @log_or_special($F %x, $F %logarithm)
  ret $F %result
}

define $F @log2($F %x) alwaysinline {
  %split = call { $F, $F } @split_near_one($F %x)
  %f = extractvalue { $F, $F } %split, 0
  %k = extractvalue { $F, $F } %split, 1
  %near = call $F @log_times($F %f, $F $log2_e_hi, $F $log2_e_lo, $F -0.0)
  %logarithm = fadd $F %k, %near
  %result = call $F @log_or_special($F %x, $F %logarithm)
  ret $F %result
}

define $F @log10($F %x) alwaysinline {
  %split = call { $F, $F } @split_near_one($F %x)
  %f = extractvalue { $F, $F } %split, 0
  %k = extractvalue { $F, $F } %split, 1
  %small = fmul $F %k, $log10_2_lo
  %near = call $F @log_times($F %f, $F $log10_e_hi, $F $log10_e_lo, $F %small)
  %logarithm = call $F @llvm.fma($F %k, $F $log10_2_hi, $F %near)
  %result = call $F @log_or_special($F %x, $F %logarithm)
  ret $F %result
}
